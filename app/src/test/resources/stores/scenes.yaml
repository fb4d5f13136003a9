# The cluster on which Scenes plays, and on which its samples are opened. Add to it, and take nothing away.
name: sample
reboot: {program: /site/reboot}
nodes:
  - {names: "n[1-4]", cpus: 4, threadsPerCore: 2, memory: 8G, features: [ib], gres: {fpga: 2}}
  - {names: "g[1-2]", cpus: 8, memory: 16G, gpus: {type: t4, count: 4, simulated: true}}
  - {names: "h[1-2]", provider: joined, features: [ib], gres: {fpga: 1}}
  - names: "e[1-4]"
    provider: ec2
    types: [gpu.big]
    markets: [spot, on-demand]
    ec2: {region: us-east-1, profile: lab, endpoint: "http://127.0.0.1:1"}
    elastic: {pauseAfter: 20}
  - names: a1
    provider: azure
    types: [Standard_F4s_v2]
    azure:
      subscription: 11111111-2222-3333-4444-555555555555
      resourceGroup: muster
      region: westeurope
      subnet: network/nodes
      endpoints:
        login: http://127.0.0.1:1
        management: http://127.0.0.1:1
        prices: http://127.0.0.1:1
        metadata: http://127.0.0.1:1
  - names: k1
    provider: kubernetes
    cpus: 4
    memory: 8G
    kubernetes: {image: "node:1", kubeconfig: /site/kubeconfig, context: lab}
  - names: l1
    provider: local
    cpus: 4
    memory: 8G
    gpus: {type: t4, count: 1, simulated: true}
    features: [ib]
    gres: {fpga: 1}
    elastic: {keep: 0}
partitions:
  - {name: batch, nodes: "n[1-4]", defaultTime: 60}
  - {name: gpu, nodes: "g[1-2]"}
  - {name: joined, nodes: []}
  - {name: cloud, nodes: "e[1-4],a1,k1,l1"}
  - name: strict
    nodes: n1
    qos: short
    allowQos: [short]
    denyQos: [urgent]
    preemptMode: "off"
    graceTime: 1m
    priorityFactor: 3
    exclusive: true
    billingWeights: {cpu: 1, gpu: 8, node: 2, memory: 0.25, largestOnly: true}
budgets:
  - {name: small, limit: 0.01, period: day, groups: [a, k], warnAt: 20%}
  - {name: roomy, limit: 1000}
licenses: {matlab: 10}
topology:
  switches:
    - {name: left, nodes: "n[1-2]"}
    - {name: right, nodes: "n[3-4]"}
    - {name: spine, switches: "left,right"}
gpuHealth: {maxQuarantined: 25%}
mail: {host: 127.0.0.1, port: PORT, from: muster@example.org, alerts: admin@example.org}
webhook: {url: "http://127.0.0.1:PORT"}
policy:
  preemption: {by: qos, mode: requeue}
  qos:
    - {name: short, maxWall: "10:00"}
    - {name: requeue, preemptMode: requeue, graceTime: 60}
    - {name: cancel, preemptMode: cancel}
    - {name: suspend, preemptMode: suspend}
    - {name: urgent, priority: 10, preempt: [requeue, cancel, suspend]}
  accounts:
    - {name: physics, fairShare: 60, coordinators: [alice], users: [alice]}
