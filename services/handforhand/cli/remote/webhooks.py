"""Posting the back office's feed to a site of your own."""

from typing import Annotated, Any

import typer

from handforhand.cli import times
from handforhand.cli.printing import counted, say
from handforhand.cli.remote.calling.desk import Desk
from handforhand.cli.remote.showing import listings, words
from handforhand.engine.refusals import Missing, Refusal
from handforhand.v1 import webhook_service_pb2 as pb

_Named = Annotated[str, typer.Argument(help="Its id, or its URL.")]
_FromStart = Annotated[bool, typer.Option("--from-start", help="From the feed's first item.")]
_After = Annotated[str, typer.Option(metavar="CURSOR", help="From after this cursor of the feed.")]


async def create(
    desk: Desk,
    url: Annotated[str, typer.Argument(help="Where to post.")],
    from_start: _FromStart = False,
    after: _After = "",
) -> None:
    """Post what happens from now on to a URL, and print the secret that signs it.

    Example: handforhand webhook create https://example.com/hooks/poker --json
    """
    if len(start := _given(from_start=from_start, cursor=after)) > 1:
        raise Refusal("give --from-start or --after, not both")
    request = pb.CreateWebhookRequest(url=url, **start)
    response = await desk.send(desk.client.webhooks.CreateWebhook, request)
    desk.show(response, lambda: _describe(response.webhook, response.secret))


async def list_(desk: Desk) -> None:
    """List the webhooks, newest first.

    Example: handforhand webhook list
    """
    response = await desk.client.webhooks.ListWebhooks(pb.ListWebhooksRequest())
    rows = (
        {
            "Id": each.id,
            "State": words.word(pb.WebhookState, each.state),
            "Failures": words.figure(each.failures),
            "URL": each.url,
        }
        for each in response.webhooks
    )
    desk.show(response, lambda: listings.rows(rows, "There are no webhooks."))


async def show(desk: Desk, webhook: _Named) -> None:
    """Show how a webhook stands.

    Example: handforhand webhook show https://example.com/hooks/poker
    """
    found = await _find(desk, webhook)
    desk.show(pb.GetWebhookResponse(webhook=found), lambda: _describe(found))


async def log(
    desk: Desk,
    webhook: _Named,
    limit: Annotated[int, typer.Option(metavar="N", min=1, max=1000, help="How many.")] = 20,
) -> None:
    """List a webhook's latest attempts, newest first.

    Example: handforhand webhook log https://example.com/hooks/poker --limit 100
    """
    id = (await _find(desk, webhook)).id
    request = pb.ListWebhookAttemptsRequest(webhook_id=id, page_size=limit)
    response = await desk.client.webhooks.ListWebhookAttempts(request)
    rows = (
        {
            "Attempt": str(each.number),
            "Time": words.when(each.time),
            "Id": each.message_id,
            "Event": each.event_id,
            "Items": str(each.items),
            "Took": times.span(each.duration.ToMilliseconds()),
            "Detail": _outcome(each),
        }
        for each in response.attempts
    )
    desk.show(response, lambda: listings.rows(rows, "It has posted nothing."))


async def replay(
    desk: Desk,
    webhook: _Named,
    attempt: Annotated[
        int | None, typer.Option(metavar="N", min=1, help="From the message of this attempt.")
    ] = None,
    from_start: _FromStart = False,
    after: _After = "",
) -> None:
    """Go back, and post again all that follows. Each message has the id that it had.

    Example: handforhand webhook replay https://example.com/hooks/poker --attempt 41
    """
    if len(start := _given(attempt=attempt, from_start=from_start, cursor=after)) != 1:
        raise Refusal("give one of --attempt, --from-start and --after")
    request = pb.ReplayWebhookRequest(webhook_id=(await _find(desk, webhook)).id, **start)
    response = await desk.send(desk.client.webhooks.ReplayWebhook, request)
    desk.show(response, lambda: _describe(response.webhook))


async def pause(desk: Desk, webhook: _Named) -> None:
    """Stop posting. It keeps its place in the feed.

    Example: handforhand webhook pause https://example.com/hooks/poker
    """
    request = pb.PauseWebhookRequest(webhook_id=(await _find(desk, webhook)).id)
    response = await desk.send(desk.client.webhooks.PauseWebhook, request)
    desk.show(response, lambda: _describe(response.webhook))


async def resume(desk: Desk, webhook: _Named) -> None:
    """Go on at once: after a pause, a restore or a 410, or without waiting for the next try.

    Example: handforhand webhook resume https://example.com/hooks/poker
    """
    request = pb.ResumeWebhookRequest(webhook_id=(await _find(desk, webhook)).id)
    response = await desk.send(desk.client.webhooks.ResumeWebhook, request)
    desk.show(response, lambda: _describe(response.webhook))


async def rotate(
    desk: Desk,
    webhook: _Named,
    overlap: Annotated[str, typer.Option(help="For how long the last secret signs too.")] = "24h",
) -> None:
    """Print a new secret for a webhook.

    Example: handforhand webhook rotate https://example.com/hooks/poker --overlap 1h
    """
    request = pb.RotateWebhookSecretRequest(webhook_id=(await _find(desk, webhook)).id)
    request.overlap.FromMilliseconds(times.length("overlap", overlap))
    response = await desk.send(desk.client.webhooks.RotateWebhookSecret, request)
    desk.show(response, lambda: _describe(response.webhook, response.secret))


async def delete(
    desk: Desk,
    webhook: _Named,
    yes: Annotated[bool, typer.Option("--yes", help="Do not ask first.")] = False,
) -> None:
    """Delete a webhook, with its secret, its log and its place in the feed.

    Example: handforhand webhook delete https://example.com/hooks/poker
    """
    found = await _find(desk, webhook)
    named = f"{found.url} ({found.id})"
    if not yes:
        desk.confirm(f"Delete the webhook {named}? Its secret and its place in the feed are lost.")
    request = pb.DeleteWebhookRequest(webhook_id=found.id)
    response = await desk.client.webhooks.DeleteWebhook(request)
    desk.show(response, lambda: say(f"Deleted {named}."))


def _given(**options: object) -> dict[str, Any]:
    return {name: value for name, value in options.items() if value}


async def _find(desk: Desk, named: str) -> pb.Webhook:
    every = (await desk.client.webhooks.ListWebhooks(pb.ListWebhooksRequest())).webhooks
    found: list[pb.Webhook] = [each for each in every if named in (each.id, each.url)]
    if not found:
        raise Missing(f"there is no webhook {named!r}: see `handforhand webhook list`")
    if len(found) > 1:
        raise Refusal(f"{len(found)} webhooks have that URL: give an id, such as {found[0].id}")
    return found[0]


def _describe(webhook: pb.Webhook, secret: str = "") -> None:
    say(f"{webhook.url} ({webhook.id}): {words.word(pb.WebhookState, webhook.state)}.")
    if webhook.HasField("last_attempt"):
        last = webhook.last_attempt
        say(f"Attempt {last.number}, at {words.when(last.time)}: {_outcome(last)}.")
    if webhook.HasField("retry_time"):
        failed = f"{counted(webhook.failures, 'failure')} since"
        say(f"{failed} {words.when(webhook.failing_since_time)}.")
        say(f"It tries again at {words.when(webhook.retry_time)}.")
    if secret:
        say("Keep its secret, which is not shown again:", secret)


def _outcome(attempt: pb.WebhookAttempt) -> str:
    status = f" ({attempt.status})" * bool(attempt.status)
    return words.word(pb.AttemptOutcome, attempt.outcome) + status
