# An AWS ParallelCluster file: one GPU node that exists only while a job needs it, and is checked before each.
# Try it on this machine:  ./muster pcluster create-cluster -n demo -c examples/parallelcluster.yaml --emulate
# For AWS, put in a subnet of your own. docs/pcluster.md walks through both.
Region: eu-west-1
Image:
  Os: ubuntu2404
HeadNode:
  InstanceType: t3a.medium
  Networking:
    SubnetId: subnet-0123456789abcdef0
Scheduling:
  Scheduler: slurm
  SlurmQueues:
    - Name: gpu
      Networking:
        SubnetIds: [subnet-0123456789abcdef0]
      HealthChecks:
        Gpu:
          Enabled: true
      ComputeResources:
        - Name: g4dn
          InstanceType: g4dn.xlarge
          MaxCount: 1
Monitoring:
  Logs:
    CloudWatch:
      DeletionPolicy: Delete
