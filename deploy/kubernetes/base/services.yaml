# They need no Service: each tells the others its address through Valkey.
# None has a CPU limit, since being throttled would hold up every hand that it serves.
apiVersion: apps/v1
kind: Deployment
metadata:
  name: table
spec:
  replicas: 2
  selector:
    matchLabels: {app.kubernetes.io/component: table}
  template:
    metadata:
      labels: {app.kubernetes.io/component: table}
    spec:
      containers:
        - name: service
          command: [handforhand, serve, table]
          resources:
            requests: {cpu: 250m, memory: 256Mi}
            limits: {memory: 1Gi}
          ports:
            - {name: internal, containerPort: 50052}
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: tournament
spec:
  replicas: 2
  selector:
    matchLabels: {app.kubernetes.io/component: tournament}
  template:
    metadata:
      labels: {app.kubernetes.io/component: tournament}
    spec:
      containers:
        - name: service
          command: [handforhand, serve, tournament]
          resources:
            requests: {cpu: 250m, memory: 256Mi}
            limits: {memory: 1Gi}
          ports:
            - {name: internal, containerPort: 50052}
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: worker
spec:
  replicas: 2
  selector:
    matchLabels: {app.kubernetes.io/component: worker}
  template:
    metadata:
      labels: {app.kubernetes.io/component: worker}
    spec:
      containers:
        - name: service
          command: [handforhand, serve, worker]
          resources:
            requests: {cpu: 100m, memory: 128Mi}
            limits: {memory: 512Mi}
