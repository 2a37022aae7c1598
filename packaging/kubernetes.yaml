# A fleet on a PostgreSQL that you run, with one server on each of three nodes. Players must be able to reach the nodes'
# own addresses on UDP port 29170: a load balancer cannot stand between, since a player is sent to one particular server.
#   kubectl create secret generic terrella --from-literal=url=postgresql://USER@HOST/DATABASE --from-literal=password=...
apiVersion: apps/v1
kind: Deployment
metadata:
  name: terrella
spec:
  replicas: 3
  selector:
    matchLabels: { app: terrella }
  strategy:
    rollingUpdate: { maxSurge: 0, maxUnavailable: 1 }
  template:
    metadata:
      labels: { app: terrella }
      annotations: { prometheus.io/scrape: "true", prometheus.io/port: "29171" }
    spec:
      automountServiceAccountToken: false
      terminationGracePeriodSeconds: 30
      securityContext:
        runAsNonRoot: true
        seccompProfile: { type: RuntimeDefault }
      containers:
        - name: server
          image: terrella  # Built from the Containerfile, and pushed to your registry.
          imagePullPolicy: IfNotPresent
          args: [$(WORLD), --advertise, "$(NODE_ADDRESS):29170"]
          env:
            - name: WORLD
              valueFrom:
                secretKeyRef: { name: terrella, key: url }
            - name: PGPASSWORD
              valueFrom:
                secretKeyRef: { name: terrella, key: password }
            - name: NODE_ADDRESS
              valueFrom:
                fieldRef: { fieldPath: status.hostIP }
          ports:
            - { name: game, protocol: UDP, containerPort: 29170, hostPort: 29170 }
            - { name: metrics, containerPort: 29171 }
          # There is no liveness probe: a server that is waiting for its database holds changes that a restart would lose.
          readinessProbe:
            httpGet: { path: /health, port: metrics }
            periodSeconds: 5
          resources:
            requests: { cpu: "1", memory: 1Gi }
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities: { drop: [ALL] }
          volumeMounts:
            - { name: data, mountPath: /data }
      volumes:
        - { name: data, emptyDir: {} }
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  name: terrella
spec:
  maxUnavailable: 1
  selector:
    matchLabels: { app: terrella }
