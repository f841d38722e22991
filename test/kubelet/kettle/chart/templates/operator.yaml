apiVersion: apps/v1
kind: Deployment
metadata: { name: kettle }
spec:
  selector: { matchLabels: { app: kettle } }
  template:
    metadata: { labels: { app: kettle } }
    spec:
      containers: [{ name: kettle, image: "{{ .Values.image }}", command: [sleep, "3600"] }]
