// Numbers, money and times in words. Amounts may be the API's 64-bit strings.

/** @typedef {string | number | bigint} Whole */

// ISO 4217's minor units, which browsers do not agree on. Any other currency is a count of its own.
const IN_HUNDREDTHS = `
  AED AFN ALL AMD AOA ARS AUD AWG AZN BAM BBD BDT BGN BMD BND BOB BRL BSD BTN BWP BYN BZD CAD CDF
  CHF CNY COP CRC CUP CVE CZK DKK DOP DZD EGP ERN ETB EUR FJD FKP GBP GEL GHS GIP GMD GTQ GYD HKD
  HNL HTG HUF IDR ILS INR IRR JMD KES KGS KHR KPW KYD KZT LAK LBP LKR LRD LSL MAD MDL MGA MKD MMK
  MNT MOP MRU MUR MVR MWK MXN MYR MZN NAD NGN NIO NOK NPR NZD PAB PEN PGK PHP PKR PLN QAR RON RSD
  RUB SAR SBD SCR SDG SEK SGD SHP SLE SOS SRD SSP STN SVC SYP SZL THB TJS TMT TOP TRY TTD TWD TZS
  UAH USD UYU UZS VES WST XCD XCG YER ZAR ZMW ZWG`
  .trim()
  .split(/\s+/);
const IN_THOUSANDTHS = "BHD IQD JOD KWD LYD OMR TND".split(" ");

const AMOUNT = /^(\d+|[1-9]\d{0,2}(?:,\d{3})+)(?:\.(\d+))?$/;
const GROUPED = new Intl.NumberFormat("en-US");
const COMPACT = new Intl.NumberFormat("en-US", {
  notation: "compact",
  maximumSignificantDigits: 3,
});
const ORDINALS = new Intl.PluralRules("en-US", { type: "ordinal" });
/** @type {Record<string, string>} */
const SUFFIXES = { one: "st", two: "nd", few: "rd", other: "th" };

/** "12,500". @param {Whole} amount */
export const chips = (amount) => GROUPED.format(BigInt(amount));

/** "12,500", but "1.25M" from `from` up. @param {Whole} amount */
export const compact = (amount, from = 1_000_000) =>
  Math.abs(Number(amount)) < from ? chips(amount) : COMPACT.format(BigInt(amount));

/** How many decimals a currency is written with. @param {string} currency */
export function decimals(currency) {
  const code = currency.toUpperCase();
  return IN_HUNDREDTHS.includes(code) ? 2 : IN_THOUSANDTHS.includes(code) ? 3 : 0;
}

/** "$1,250", "$12.50" or "300 PTS". @param {Whole} amount minor units @param {string} currency */
export function money(amount, currency) {
  const places = decimals(currency);
  if (!places) return `${chips(amount)} ${currency}`;
  const minimumFractionDigits = BigInt(amount) % 10n ** BigInt(places) ? places : 0;
  const options = { currency, minimumFractionDigits, maximumFractionDigits: places };
  const format = new Intl.NumberFormat("en-US", { style: "currency", ...options });
  return format.format(/** @type {Intl.StringNumericLiteral} */ (`${amount}e-${places}`));
}

/**
 * Reads "1,250.50" as minor units, or "1,250" as chips if there is no currency.
 * @param {string} text
 * @returns {string | undefined} nothing if it is not such an amount
 */
export function parseAmount(text, currency = "") {
  const [, whole, part = ""] = AMOUNT.exec(text.trim()) ?? [];
  if (!whole || part.length > decimals(currency)) return undefined;
  const amount = BigInt(whole.replaceAll(",", "") + part.padEnd(decimals(currency), "0"));
  return amount < 2n ** 63n ? String(amount) : undefined;
}

/** As `parseAmount`, but throws an error that names the cause. @param {string} text */
export function readAmount(text, currency = "") {
  const amount = parseAmount(text, currency);
  if (amount !== undefined) return amount;
  const wanted = decimals(currency) ? "an amount" : "a whole number";
  throw new Error(`“${text.trim()}” is not ${wanted}: ${faultOf(text.trim(), currency)}`);
}

/** @param {string} text @param {string} currency */
function faultOf(text, currency) {
  const places = decimals(currency);
  if (/^-\d/.test(text)) return "it cannot be below zero";
  if (places < 3 && /^[1-9]\d{0,2}([. '’]\d{3})+(,\d+)?$/.test(text)) {
    return "thousands take a comma or nothing, as in 1,500 or 1500";
  }
  if (places && /^\d+,\d{1,3}$/.test(text)) return "decimals take a point, as in 12.50";
  const [, whole, part = ""] = AMOUNT.exec(text) ?? [];
  if (!whole) return `write only figures, such as ${places ? "20 or 12.50" : "1,500"}`;
  if (part.length <= places) return "it is far too large";
  if (places) return `${currency} has ${places} decimals`;
  return currency ? `${currency} has no decimals` : "it cannot have decimals";
}

/** "100 / 200", without the ante. @param {v1.Blinds | undefined} forced */
export const blinds = (forced) =>
  forced ? `${compact(forced.smallBlind ?? 0)} / ${compact(forced.bigBlind)}` : "";

/** "100 / 200, ante 200". @param {v1.Blinds | undefined} forced */
export const blindsAndAnte = (forced) =>
  blinds(forced) + (Number(forced?.ante) ? `, ante ${compact(forced?.ante ?? 0)}` : "");

/** "1st", "22nd". @param {number} place */
export const ordinal = (place) => chips(place) + SUFFIXES[ORDINALS.select(place)];

/** "1 entry", "2 entries". @param {Whole} count @param {string} one */
export const plural = (count, one, many = `${one}s`) =>
  `${chips(count)} ${Number(count) === 1 ? one : many}`;

/** "4:05" or "1:04:05", rounded up so that 0:00 is the end. @param {number} ms */
export function countdown(ms) {
  const all = Math.ceil(Math.max(0, ms) / 1000);
  const [hours, minutes] = [Math.floor(all / 3600), Math.floor(all / 60) % 60];
  const two = (/** @type {number} */ part) => String(part).padStart(2, "0");
  if (hours >= 48) return span(ms);
  return `${hours ? `${hours}:${two(minutes)}` : minutes}:${two(all % 60)}`;
}

/** "45 s", "12 min", "1 h 30 min" or "3 d 4 h". @param {number} ms */
export function span(ms) {
  const all = Math.round(ms / 1000);
  const parts = [all / 86400, (all / 3600) % 24, (all / 60) % 60, all % 60].map(Math.floor);
  const first = parts.findIndex(Boolean);
  if (first < 0) return "0 s";
  const named = parts.map((part, index) => part && `${part} ${["d", "h", "min", "s"][index]}`);
  return named
    .slice(first, first + 2)
    .filter(Boolean)
    .join(" ");
}

/** "19:30", as this device writes it. @param {string | number} time */
export const timeOfDay = (time) => new Date(time).toLocaleTimeString([], { timeStyle: "short" });

/** "4 Mar 2027, 19:30", as this device writes it. @param {string | number} time */
export const dateAndTime = (time) =>
  new Date(time).toLocaleString([], { dateStyle: "medium", timeStyle: "short" });

/** ("ENTRY_STATE_OUT", "ENTRY_STATE") is "Out". @param {string} value @param {string} prefix */
export function enumWords(value, prefix) {
  const words = value.slice(prefix.length + 1).replaceAll("_", " ");
  return words.charAt(0) + words.slice(1).toLowerCase();
}
