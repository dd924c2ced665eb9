"""The gateway's HTTP port: the API by the Connect protocol, and the web app."""
