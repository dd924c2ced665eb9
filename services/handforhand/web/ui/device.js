// A sound, a buzz, and a screen that stays on. Each is left out where the browser refuses it.

/** @type {AudioContext | undefined} */
let audio;

// A phone lets a page make sound only if it is set up during a touch.
for (const gesture of ["click", "keydown"]) {
  addEventListener(gesture, () => {
    audio ??= new AudioContext();
    if (audio.state !== "running") audio.resume().catch(() => {});
  });
}

/** @param {number[]} pitches in hertz, one after another */
export function chime(...pitches) {
  if (audio?.state !== "running") return;
  for (const [index, frequency] of pitches.entries()) {
    const start = audio.currentTime + index * 0.13;
    const [tone, volume] = [new OscillatorNode(audio, { frequency }), new GainNode(audio)];
    volume.gain.setValueAtTime(0.18, start).exponentialRampToValueAtTime(0.001, start + 0.5);
    tone.connect(volume).connect(audio.destination);
    tone.start(start);
    tone.stop(start + 0.5);
  }
}

export function buzz() {
  if (navigator.userActivation?.hasBeenActive) navigator.vibrate?.(120);
}

/** @param {AbortSignal} signal lets the screen sleep again */
export function keepAwake(signal) {
  async function hold() {
    if (document.hidden) return;
    const lock = await navigator.wakeLock?.request("screen").catch(() => undefined);
    if (signal.aborted) lock?.release();
    else signal.addEventListener("abort", () => lock?.release());
  }
  document.addEventListener("visibilitychange", hold, { signal });
  hold();
}
