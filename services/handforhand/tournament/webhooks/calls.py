"""Adding, reading and steering webhooks."""

import re
import secrets
from collections.abc import Callable
from dataclasses import dataclass
from typing import TypeVar

import structlog

from handforhand.engine import webhook
from handforhand.engine.refusals import InvalidField, NotNow
from handforhand.engine.units import Millis
from handforhand.engine.webhook import ATTEMPTS_KEPT, MOST_WEBHOOKS, Receiver, Webhook
from handforhand.internal.v1.internal_pb2 import Caller
from handforhand.kinds import webhooks
from handforhand.kinds.webhooks import WEBHOOKS, WebhookNotFound
from handforhand.runtime.journal import collections, feed
from handforhand.runtime.journal.history import Listing
from handforhand.runtime.journal.journals import Journals
from handforhand.runtime.journal.receipts import once
from handforhand.runtime.process.node import Node
from handforhand.runtime.rpc.callers import signature
from handforhand.tournament.webhooks import addresses, signing
from handforhand.v1 import webhook_service_pb2 as pb
from handforhand.views import paging, wire
from handforhand.views import webhooks as views

R = TypeVar("R")

log = structlog.get_logger()
AboutAWebhook = (
    pb.GetWebhookRequest
    | pb.ListWebhookAttemptsRequest
    | pb.PauseWebhookRequest
    | pb.ResumeWebhookRequest
    | pb.ReplayWebhookRequest
    | pb.RotateWebhookSecretRequest
    | pb.DeleteWebhookRequest
)


class TooManyWebhooks(NotNow):
    def __init__(self) -> None:
        super().__init__(f"there may be {MOST_WEBHOOKS} webhooks: remove one")
        self.most = MOST_WEBHOOKS


@dataclass(frozen=True)
class Webhooks:
    journals: Journals[Webhook]
    node: Node

    async def create_webhook(
        self, request: pb.CreateWebhookRequest, caller: Caller
    ) -> pb.CreateWebhookResponse:
        addresses.check_url(request.url)
        receipt, receiver = once(request, caller), Receiver(request.url, signing.new_secret())
        id = await self.journals.id_for(receipt, _new_id)
        cursor, others = await self._start(request), await webhooks.listed(self.node)

        def create(hook: Webhook, now: Millis) -> pb.CreateWebhookResponse:
            if len(others) >= MOST_WEBHOOKS:  # only here, so that a repeat gets the first reply
                raise TooManyWebhooks
            webhook.create(hook, receiver, cursor, self.node.identity, now)
            return pb.CreateWebhookResponse(webhook=self._seen(id, hook), secret=receiver.secret)

        response = await self.journals.create(id, create, receipt)
        log.info("webhook added", webhook_id=id, by=signature(caller).by)
        return response

    async def get_webhook(
        self, request: pb.GetWebhookRequest, caller: Caller
    ) -> pb.GetWebhookResponse:
        return pb.GetWebhookResponse(
            webhook=self._seen(request.webhook_id, await self._read(request))
        )

    async def list_webhooks(
        self, request: pb.ListWebhooksRequest, caller: Caller
    ) -> pb.ListWebhooksResponse:
        found = await webhooks.read(self.node, await webhooks.listed(self.node))
        return pb.ListWebhooksResponse(webhooks=[self._seen(*each) for each in found.items()])

    async def list_webhook_attempts(
        self, request: pb.ListWebhookAttemptsRequest, caller: Caller
    ) -> pb.ListWebhookAttemptsResponse:
        last = (await self._read(request)).last
        page = paging.backwards(request, last.number if last else 0)
        found = await webhooks.attempts(self.node, request.webhook_id, page.numbers)
        has_more = page.start > page.total - ATTEMPTS_KEPT
        return pb.ListWebhookAttemptsResponse(
            attempts=map(views.attempt, found), next_page_token=page.next_token * has_more
        )

    async def pause_webhook(
        self, request: pb.PauseWebhookRequest, caller: Caller
    ) -> pb.PauseWebhookResponse:
        store = self.node.identity
        return await self._change(
            request, caller, lambda hook, _: webhook.pause(hook, store), pb.PauseWebhookResponse
        )

    async def resume_webhook(
        self, request: pb.ResumeWebhookRequest, caller: Caller
    ) -> pb.ResumeWebhookResponse:
        store = self.node.identity
        return await self._change(
            request, caller, lambda hook, _: webhook.resume(hook, store), pb.ResumeWebhookResponse
        )

    async def replay_webhook(
        self, request: pb.ReplayWebhookRequest, caller: Caller
    ) -> pb.ReplayWebhookResponse:
        await self._read(request)
        if request.attempt > 0:
            found = await webhooks.attempts(self.node, request.webhook_id, [request.attempt])
            if not found:
                raise InvalidField("attempt", "is not in this webhook's log")
            cursor = found[0].cursor
        elif request.from_start or request.cursor:
            cursor = await self._start(request)
        else:
            raise InvalidField("start", "is required: give from_start, a cursor or an attempt")
        return await self._change(
            request, caller, lambda hook, _: webhook.replay(hook, cursor), pb.ReplayWebhookResponse
        )

    async def rotate_webhook_secret(
        self, request: pb.RotateWebhookSecretRequest, caller: Caller
    ) -> pb.RotateWebhookSecretResponse:
        new, overlap = (
            signing.new_secret(),
            wire.millis_or(request, "overlap", webhook.USUAL_OVERLAP),
        )
        return await self._change(
            request,
            caller,
            lambda hook, now: webhook.rotate(hook, new, overlap, now),
            lambda webhook: pb.RotateWebhookSecretResponse(webhook=webhook, secret=new),
        )

    async def delete_webhook(
        self, request: pb.DeleteWebhookRequest, caller: Caller
    ) -> pb.DeleteWebhookResponse:
        id, created_at = request.webhook_id, (await self._read(request)).created_at
        lines = [Listing(d, created_at) for d in (WEBHOOKS.directory, WEBHOOKS.open_directory)]
        await self.node.live.delete(id, collections.ALL, lines)
        log.info("webhook removed", webhook_id=id, by=signature(caller).by)
        return pb.DeleteWebhookResponse()

    async def _start(self, request: pb.CreateWebhookRequest | pb.ReplayWebhookRequest) -> str:
        reader = feed.Reader(self.node.history)
        if request.cursor:
            await reader.go_to(request.cursor)
        elif not request.from_start:
            await reader.go_to_the_end()
        return reader.cursor

    async def _read(self, request: AboutAWebhook) -> Webhook:
        id = _id_in(request)
        if not (found := await webhooks.read(self.node, [id])):
            raise WebhookNotFound(id)
        return found[id]

    async def _change(
        self,
        request: AboutAWebhook,
        caller: Caller,
        command: Callable[[Webhook, Millis], None],
        response: Callable[..., R],
    ) -> R:
        id = _id_in(request)

        def change(hook: Webhook, now: Millis) -> R:
            command(hook, now)
            return response(webhook=self._seen(id, hook))

        reply = await self.journals.answer(id, request, caller, change)
        what = request.DESCRIPTOR.name.removesuffix("Request")
        log.info("webhook changed", webhook_id=id, call=what, by=signature(caller).by)
        return reply

    def _seen(self, id: str, hook: Webhook) -> pb.Webhook:
        return views.webhook(id, hook, self.node.identity, self.node.clock.set_back)


def _new_id(digest: str | None) -> str:
    return "h" + (digest or secrets.token_hex(8))[:16]


def _id_in(request: AboutAWebhook) -> str:
    id: str = request.webhook_id
    if not id:
        raise InvalidField("webhook_id", "is required")
    if not re.fullmatch("h[0-9a-f]{16}", id):
        raise WebhookNotFound(id)
    return id
