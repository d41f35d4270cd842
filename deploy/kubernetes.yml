# Workers, hourly retraining and a daily purge. Build and push the image, put its name below, and:
#   kubectl create secret generic rumorwatch \
#     --from-literal=RUMORWATCH_KAFKA=... --from-literal=RUMORWATCH_DATABASE_URL=...
# Run `rumorwatch migrate` before the first start, and after each upgrade.
apiVersion: apps/v1
kind: Deployment
metadata:
  name: rumorwatch-worker
spec:
  replicas: 2
  selector:
    matchLabels: {app: rumorwatch-worker}
  template:
    metadata:
      labels: {app: rumorwatch-worker}
    spec:
      automountServiceAccountToken: false
      terminationGracePeriodSeconds: 60
      containers:
        - name: worker
          image: rumorwatch:0.1.0
          args: [worker, --listen, "0.0.0.0:9108"]
          envFrom:
            - secretRef: {name: rumorwatch}
          ports:
            - {name: metrics, containerPort: 9108}
          startupProbe: # the first start downloads the encoder
            httpGet: {path: /health, port: metrics}
            failureThreshold: 60
          livenessProbe:
            httpGet: {path: /health, port: metrics}
            timeoutSeconds: 5
          resources:
            requests: {cpu: "1", memory: 600Mi}
            limits: {memory: 1500Mi}
          securityContext: {runAsNonRoot: true, allowPrivilegeEscalation: false}
---
apiVersion: batch/v1
kind: CronJob
metadata:
  name: rumorwatch-retrain
spec:
  schedule: "17 * * * *"
  concurrencyPolicy: Forbid
  jobTemplate:
    spec:
      backoffLimit: 1
      template:
        spec:
          automountServiceAccountToken: false
          restartPolicy: Never
          containers:
            - name: retrain
              image: rumorwatch:0.1.0
              args: [retrain]
              envFrom:
                - secretRef: {name: rumorwatch}
              resources:
                requests: {cpu: "1", memory: 2Gi}
              securityContext: {runAsNonRoot: true, allowPrivilegeEscalation: false}
---
apiVersion: batch/v1
kind: CronJob
metadata:
  name: rumorwatch-purge
spec:
  schedule: "43 3 * * *"
  concurrencyPolicy: Forbid
  jobTemplate:
    spec:
      template:
        spec:
          automountServiceAccountToken: false
          restartPolicy: Never
          containers:
            - name: purge
              image: rumorwatch:0.1.0
              args: [purge]
              envFrom:
                - secretRef: {name: rumorwatch}
              securityContext: {runAsNonRoot: true, allowPrivilegeEscalation: false}
