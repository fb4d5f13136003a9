Region: ap-northeast-1
Image: {Os: ubuntu2404}
HeadNode:
  InstanceType: t3a.small
  Networking: {SubnetId: subnet-xxxxxxxxxxxxxxxxx}
  Iam:
    AdditionalIamPolicies: [{Policy: "arn:aws:iam::aws:policy/AmazonSSMManagedInstanceCore"}]
Scheduling:
  Scheduler: slurm
  SlurmQueues:
    - Name: gpu
      HealthChecks: {Gpu: {Enabled: true}}
      Networking: {SubnetIds: [subnet-xxxxxxxxxxxxxxxxx]}
      ComputeResources: [{Name: g4dn, InstanceType: g4dn.xlarge, MaxCount: 1}]
Monitoring:
  Logs: {CloudWatch: {DeletionPolicy: Delete}}
