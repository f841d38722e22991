apiVersion: v2
name: kettle
version: 0.1.0
