apiVersion: v2
name: fake-gpu-operator
description: Stands in for the real chart in tests. It only shows what it was given, and what it found.
version: 0.2.1
