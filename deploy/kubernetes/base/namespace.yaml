apiVersion: v1
kind: Namespace
metadata:
  name: handforhand
  labels:
    pod-security.kubernetes.io/enforce: restricted
