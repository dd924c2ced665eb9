version: v2
lint:
  use:
    - STANDARD
    - COMMENT_FIELD
    - COMMENT_MESSAGE
    - COMMENT_RPC
    - COMMENT_SERVICE
  ignore_only:
    # Stored records mirror the engine's dataclasses, which carry the comments.
    COMMENT_FIELD:
      - handforhand/store
    COMMENT_MESSAGE:
      - handforhand/store
breaking:
  use:
    - FILE
    - WIRE
  ignore:
    - handforhand/internal
  # What is stored keeps its numbers and types. Its names may change.
  ignore_only:
    FILE:
      - handforhand/store
