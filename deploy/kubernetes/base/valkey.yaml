apiVersion: apps/v1
kind: StatefulSet
metadata:
  name: valkey
spec:
  serviceName: valkey
  replicas: 1
  selector:
    matchLabels: {app.kubernetes.io/component: valkey}
  template:
    metadata:
      labels: {app.kubernetes.io/component: valkey}
    spec:
      enableServiceLinks: false
      automountServiceAccountToken: false
      securityContext:
        runAsNonRoot: true
        runAsUser: 10001
        runAsGroup: 10001
        fsGroup: 10001
        seccompProfile: {type: RuntimeDefault}
      containers:
        - name: valkey
          image: valkey/valkey:9-alpine
          command:
            - sh
            - -c
            # With no manifest, Valkey would start empty beside its files.
            - |
              files=/data/appendonlydir
              if [ ! -s $files/appendonly.aof.manifest ] && find $files -type f -size +1 2>/dev/null | grep -q .; then
                echo "Valkey's manifest is lost: see Kubernetes in docs/operate/deploying.md" >&2
                exit 1
              fi
              exec valkey-server "$@"
            - valkey
          args: [
            --bind, 0.0.0.0, --dir, /data, --requirepass, $(REDISCLI_AUTH),
            --appendonly, "yes", --appendfsync, always, --save, "",
            # When full it refuses writes. The limit is twice this, for the copy that a rewrite makes.
            --maxmemory, 2gb, --maxmemory-policy, noeviction,
          ]
          env:
            - name: REDISCLI_AUTH # where valkey-cli looks for the password
              valueFrom:
                secretKeyRef: {name: secrets, key: valkey-password}
          ports:
            - {name: valkey, containerPort: 6379}
          resources:
            requests: {cpu: 250m, memory: 1Gi}
            limits: {memory: 4Gi}
          # It listens while it reads its data, but does not say PONG until it has.
          livenessProbe:
            tcpSocket: {port: valkey}
            timeoutSeconds: 5
          readinessProbe:
            exec:
              command: [sh, -c, valkey-cli -h 127.0.0.1 ping | grep -q PONG]
            periodSeconds: 2
            timeoutSeconds: 2
            failureThreshold: 5
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities: {drop: [ALL]}
          volumeMounts:
            - {name: data, mountPath: /data}
  volumeClaimTemplates:
    - metadata:
        name: data
      spec:
        accessModes: [ReadWriteOnce]
        resources:
          requests: {storage: 20Gi}
---
apiVersion: v1
kind: Service
metadata:
  name: valkey
spec:
  selector: {app.kubernetes.io/component: valkey}
  ports:
    - {name: valkey, port: 6379, targetPort: valkey}
