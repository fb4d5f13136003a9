# A small cluster on one machine: ./muster up --config examples/cluster.yaml --detach
# Every key is described in docs/configuration.md.
name: demo

nodes:
  - names: cpu[1-4]
    cpus: 4
    memory: 8G
    features: [intel]
  - names: gpu1
    cpus: 8
    memory: 32G
    gpus: {type: a100, count: 2, simulated: true} # scheduled like real ones, on a machine that has none
    weight: 10 # used last

partitions:
  - name: batch
    nodes: cpu[1-4]
    default: true
    defaultTime: 1h
    maxTime: 2d
  - name: short
    nodes: ALL
    maxTime: 15m
    tier: 2 # its jobs are considered first
  - name: gpu
    nodes: gpu1
    maxTime: 12h

jobs:
  defaultMemoryPerCpu: 1G
  killWait: 10s
