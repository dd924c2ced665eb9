"""The OpenAPI description of the API's JSON, which reference.py writes and the gateway serves."""

import json
from collections.abc import Callable, Mapping, Sequence
from typing import Any, TypeAlias

from google.protobuf.descriptor_pb2 import (
    DescriptorProto,
    EnumDescriptorProto,
    FieldDescriptorProto,
    FileDescriptorProto,
    MethodDescriptorProto,
)
from google.rpc.code_pb2 import Code

from handforhand.gateway.security.permissions import RULES
from handforhand.runtime.rpc.callers import role_name

Json: TypeAlias = dict[str, Any]

INTRODUCTION = """\
Every call is a POST, by the [Connect protocol](https://connectrpc.com/docs/protocol). \
A request may leave out any field that its description does not require, may write names in \
snake_case and 64-bit integers as numbers, and is refused for an unknown field. A response has \
every field but the messages, optional fields and choices that are not set. Later releases only \
add, so skip the fields and enum values that you do not know. \
`PlayService/Play` streams both ways and needs gRPC: here, use `Follow` and `Act`."""

STREAM = """\
**This is a stream.** Each message, the one request too, is JSON that follows a flag byte and a \
four-byte big-endian length. The schemas are those of one message. The last has the flag 2, and \
is an `EndOfStream`: a refusal comes there, under the status 200."""

TEXT: Json = {"type": "string"}
PLAIN_TYPES: dict[str, Json] = {
    "TYPE_STRING": TEXT,
    "TYPE_BOOL": {"type": "boolean"},
    "TYPE_BYTES": TEXT | {"contentEncoding": "base64"},
    "TYPE_DOUBLE": {"type": "number", "format": "double"},
    "TYPE_FLOAT": {"type": "number", "format": "float"},
    "TYPE_INT32": {"type": "integer", "format": "int32"},
    "TYPE_UINT32": {"type": "integer", "minimum": 0, "maximum": 2**32 - 1},
    "TYPE_INT64": TEXT | {"format": "int64", "pattern": "^-?[0-9]+$"},
    "TYPE_UINT64": TEXT | {"format": "uint64", "pattern": "^[0-9]+$"},
    ".google.protobuf.Timestamp": TEXT | {"format": "date-time"},
    ".google.protobuf.Duration": TEXT | {"pattern": r"^-?[0-9]+(\.[0-9]{1,9})?s$"},
    ".google.protobuf.FieldMask": TEXT | {"examples": ["name,timing.actionTime"]},
}


def ref(name: str) -> Json:
    return {"$ref": f"#/components/schemas/{name.rpartition('.')[2]}"}


def record(description: str, required: Sequence[str] = (), **properties: Json) -> Json:
    schema = {"type": "object", "description": description, "properties": properties}
    return schema | ({"required": required} if required else {})


CODES = [name.lower().replace("cancelled", "canceled") for name, code in Code.items() if code]
ERRORS: Json = {
    "Error": record(
        "A refusal. Its stable reason and its metadata are in `details[0].debug`.",
        ["code"],
        code=TEXT | {"enum": CODES},
        message=TEXT | {"description": "For people."},
        details={"type": "array", "items": ref("ErrorDetail")},
    ),
    "ErrorDetail": record(
        "A google.rpc.ErrorInfo; then a google.rpc.RetryInfo, if waiting would help; then a "
        "handforhand.v1.Failure.",
        ["type", "value"],
        type=TEXT | {"description": "The message's full name."},
        value=TEXT | {"description": "The message as protobuf, in base64 with no padding."},
        debug={
            "description": "The message as JSON.",
            "anyOf": [
                record(
                    "google.rpc.ErrorInfo",
                    reason=TEXT,
                    domain=TEXT,
                    metadata={"type": "object", "additionalProperties": TEXT},
                ),
                ref("Failure"),
                record("google.rpc.RetryInfo", retryDelay=PLAIN_TYPES[".google.protobuf.Duration"]),
            ],
        },
    ),
    "EndOfStream": record("It has no error if the stream ended well.", error=ref("Error")),
}


class OpenApi:
    def __init__(
        self,
        files: Sequence[FileDescriptorProto],
        comments: Mapping[str, str],
        callers: Callable[[str], str],
    ) -> None:
        self.files, self.comments, self.callers = files, comments, callers

    def text(self) -> str:
        package = self.files[0].package
        services = [service for file in self.files for service in file.service]
        schemas = {each.name: self.message(each) for f in self.files for each in f.message_type}
        schemas |= {each.name: self.enum(each) for f in self.files for each in f.enum_type}
        if taken := schemas.keys() & ERRORS.keys():
            raise ValueError(f"the shape of errors has the name of a message: {taken}")
        refusal = {"description": "A refusal.", "content": content("json", "Error")}
        document = {
            "openapi": "3.1.0",
            "info": {
                "title": "handforhand",
                "version": package.rpartition(".")[2],
                "description": INTRODUCTION,
            },
            "servers": [{"url": ".", "description": "The gateway that served this."}],
            "security": [{"token": []}],
            "tags": [{"name": each.name} | self.about(each.name) for each in services],
            "paths": {
                f"/{package}.{service.name}/{call.name}": {"post": self.call(service.name, call)}
                for service in services
                for call in service.method
                if not call.client_streaming
            },
            "components": {
                "securitySchemes": {"token": {"type": "http", "scheme": "bearer"}},
                "responses": {"Refusal": refusal},
                "schemas": schemas | ERRORS,
            },
        }
        return json.dumps(document, indent=1) + "\n"

    def call(self, service: str, call: MethodDescriptorProto) -> Json:
        rule, streams = RULES[call.name], call.server_streaming
        kind = "connect+json" if streams else "json"
        answer = "A stream of these." if streams else "The answer."
        operation = {
            "operationId": call.name,
            "tags": [service],
            **self.about(
                f"{service}.{call.name}",
                f"Who may call it: {self.callers(call.name)}",
                STREAM * streams,
            ),
            "x-roles": [role_name(role) for role in sorted(rule.roles)],
            "requestBody": {"required": True, "content": content(kind, call.input_type)},
            "responses": {
                "200": {"description": answer, "content": content(kind, call.output_type)},
                "default": {"$ref": "#/components/responses/Refusal"},
            },
        }
        return operation | ({"security": [{}, {"token": []}]} if rule.needs_no_token else {})

    def message(self, message: DescriptorProto) -> Json:
        choices: dict[int, list[str]] = {}
        properties = {}
        for field in message.field:
            about = self.about(f"{message.name}.{field.name}")
            properties[field.json_name] = self.field(field, message) | about
            if field.HasField("oneof_index") and not field.proto3_optional:
                choices.setdefault(field.oneof_index, []).append(f"`{field.json_name}`")
        notes = [f"At most one of these is set: {', '.join(each)}." for each in choices.values()]
        return {"type": "object", **self.about(message.name, *notes), "properties": properties}

    def field(self, field: FieldDescriptorProto, message: DescriptorProto) -> Json:
        for nested in message.nested_type:
            if nested.options.map_entry and field.type_name.endswith(f".{nested.name}"):
                values = self.field(nested.field[1], nested)
                return {"type": "object", "additionalProperties": values}
        name = field.type_name or FieldDescriptorProto.Type.Name(field.type)
        schema = ref(name) if name.startswith(".handforhand.") else PLAIN_TYPES[name]
        return {"type": "array", "items": schema} if field.label == field.LABEL_REPEATED else schema

    def enum(self, enum: EnumDescriptorProto) -> Json:
        names = [value.name for value in enum.value]
        told = {name: self.comments.get(f"{enum.name}.{name}") for name in names}
        notes = [f"`{name}`: {comment}" for name, comment in told.items() if comment]
        return TEXT | {"enum": names} | self.about(enum.name, *notes)

    def about(self, name: str, *more: str) -> Json:
        text = "\n\n".join(filter(None, (self.comments.get(name), *more)))
        return {"description": text} if text else {}


def content(kind: str, name: str) -> Json:
    return {f"application/{kind}": {"schema": ref(name)}}
