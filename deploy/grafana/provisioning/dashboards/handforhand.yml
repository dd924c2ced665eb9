apiVersion: 1
providers:
  - name: handforhand
    type: file
    options:
      path: /etc/grafana/dashboards
