"""Every public call pages, retries, previews and names things in the same way."""

import re

from google.protobuf.descriptor import FieldDescriptor

from handforhand.runtime.rpc import methods

REQUESTS = {each.name: set(each.request.DESCRIPTOR.fields_by_name) for each in methods.PUBLIC}
RESPONSES = {each.name: set(each.response.DESCRIPTOR.fields_by_name) for each in methods.PUBLIC}

# They change nothing, though their names do not begin with Get, List, Watch, Read or Preview.
ALSO_READS = {"Follow", "ExportEvent", "SettleUp", "ReportPairs", "OpenInvitation"}
# Each says in its comment, or in docs/integrate/README.md, why a repeat does no harm.
SAFE_TO_REPEAT = {
    *("Play", "Act", "ShowCards", "OpenDate"),
    *("CreateToken", "RenewToken", "RevokeToken", "IssueJoinLinks"),
    *("DeleteEvent", "DeleteSeries", "DeleteWebhook"),
}
NEVER_LONG = {"ListPresets", "ListStages", "ListWebhooks"}


def taking(field):
    return {name for name, fields in REQUESTS.items() if field in fields}


def named(pattern):
    return {name for name in REQUESTS if re.match(pattern, name)}


def all_fields():
    files, waiting = set(), [each.request.DESCRIPTOR.file for each in methods.PUBLIC]
    while waiting:
        file = waiting.pop()
        if file.package == "handforhand.v1" and file not in files:
            files.add(file)
            waiting += file.dependencies
    messages = [message for file in files for message in file.message_types_by_name.values()]
    return [field for message in messages for field in message.fields]


def type_of(field):
    return field.message_type.name if field.message_type else field.type


def test_every_list_is_paged_in_one_way():
    lists = named("List") - NEVER_LONG | {"SettleUp"}
    assert taking("page_size") == lists
    assert taking("page_token") == lists | {"ExportEvent"}
    assert taking("page_token") == {
        name for name in RESPONSES if "next_page_token" in RESPONSES[name]
    }


def test_every_write_can_be_repeated():
    reads = named("Get|List|Watch|Read|Preview") | ALSO_READS
    assert taking("request_id") == REQUESTS.keys() - reads - SAFE_TO_REPEAT


def test_settings_are_changed_by_an_update_with_a_mask():
    assert taking("update_mask") == named("Update|Clone") - {"UpdateMetadata"}  # which is a map
    assert taking("update_mask") <= taking("settings")


def test_every_command_of_a_director_has_a_reason_a_preview_and_an_effect():
    commands = {each.name for each in methods.PUBLIC if each.service.endswith("DirectorService")}
    assert commands
    for name in commands:
        assert {"reason", "validate_only", "precondition"} <= REQUESTS[name], name
        assert RESPONSES[name] == {"effect"}


def test_a_name_says_its_type():
    types = {
        "(request|event|tournament|table|player|hand|series|recurrence|webhook|token)_ids?"
        "|page_token|cursor|currency|precondition": {FieldDescriptor.TYPE_STRING},
        "(page|total)_size|table_number|basis_points": {FieldDescriptor.TYPE_INT32},
        "amounts?|fee|price|^stack|starting_stack|prize_pool": {
            FieldDescriptor.TYPE_INT64,
            "AmountsEntry",
        },
        "(create|start|end|expire|resume)_time|deadline": {"Timestamp"},
        "time": {"Timestamp", "Duration"},
    }
    for field in all_fields():
        for ending, allowed in types.items():
            if re.search(f"(^|_)({ending})$", field.name):
                assert type_of(field) in allowed, field.full_name
        if type_of(field) == "Timestamp":
            assert re.search("time$|deadline$", field.name), field.full_name
