name: kettle
chart: chart
values: { image: "busybox:1.37" }
crds: chart/crds
