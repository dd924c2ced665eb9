version: v2
clean: true
inputs:
  - directory: ../../protos
    paths: [../../protos/handforhand/v1]
plugins:
  - local: protoc-gen-es
    out: gen
    opt: [target=ts, import_extension=js]
