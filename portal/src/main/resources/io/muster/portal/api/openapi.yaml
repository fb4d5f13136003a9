openapi: 3.1.0
info:
  title: Muster
  version: '1'
  description: Jobs, nodes, GPUs and cost. Get a token with `scontrol token`. Later versions may add fields.
  license: {name: Apache-2.0, identifier: Apache-2.0}
security:
  - token: []
paths:
  /health:
    get:
      operationId: health
      summary: Whether the controller can take changes
      security: []
      responses:
        '200': {description: OK, content: {application/json: {schema: {$ref: '#/components/schemas/Health'}}}}
        '503': {description: The store refuses commits, content: {application/json: {schema: {$ref: '#/components/schemas/Health'}}}}
  /metrics:
    get:
      operationId: metrics
      summary: Metrics for Prometheus
      responses:
        '200': {description: OK, content: {text/plain: {schema: {type: string}}}}
        default: {$ref: '#/components/responses/Problem'}
  /api/v1/openapi.json:
    get:
      operationId: describe
      summary: This document
      responses:
        '200': {description: OK, content: {application/json: {schema: {type: object}}}}
        default: {$ref: '#/components/responses/Problem'}
  /api/v1/events:
    get:
      operationId: followEvents
      summary: Server-sent events of the jobs that the caller may control
      description: >-
        The schema is that of each unnamed event's data. The event `ready` opens the stream. The event `missed` says
        that some are no longer kept, so that the jobs should be read afresh.
      parameters:
        - {name: job, in: query, schema: {type: string}, description: "Only these jobs or arrays, with commas"}
        - {name: after, in: query, schema: {type: integer, format: int64}, description: Resume after the event with this id}
        - {name: Last-Event-ID, in: header, schema: {type: integer, format: int64}, description: "The same, as browsers send it"}
      responses:
        '200': {description: OK, content: {text/event-stream: {schema: {$ref: '#/components/schemas/Event'}}}}
        default: {$ref: '#/components/responses/Problem'}
  /api/v1/history:
    get:
      operationId: listHistory
      summary: A page of the jobs that have ended, the latest first
      parameters:
        - $ref: '#/components/parameters/user'
        - $ref: '#/components/parameters/state'
        - $ref: '#/components/parameters/partition'
        - $ref: '#/components/parameters/search'
        - $ref: '#/components/parameters/limit'
        - $ref: '#/components/parameters/after'
        - {name: since, in: query, schema: {type: string}, description: Like 2030-01-31 or now-7days}
      responses:
        '200': {description: OK, content: {application/json: {schema: {$ref: '#/components/schemas/JobPage'}}}}
        default: {$ref: '#/components/responses/Problem'}
  /api/v1/jobs:
    get:
      operationId: listJobs
      summary: A page of the jobs that are unfinished or have just ended, the newest first
      parameters:
        - $ref: '#/components/parameters/user'
        - $ref: '#/components/parameters/state'
        - $ref: '#/components/parameters/partition'
        - $ref: '#/components/parameters/search'
        - $ref: '#/components/parameters/limit'
        - $ref: '#/components/parameters/after'
      responses:
        '200': {description: OK, content: {application/json: {schema: {$ref: '#/components/schemas/JobPage'}}}}
        default: {$ref: '#/components/responses/Problem'}
    post:
      operationId: submitJob
      summary: "Submit a script, as sbatch does"
      parameters:
        - {name: Idempotency-Key, in: header, schema: {type: string}, description: A repeat with the same key gets the same job}
      requestBody: {required: true, content: {application/json: {schema: {$ref: '#/components/schemas/Submission'}}}}
      responses:
        '201': {description: Created, content: {application/json: {schema: {$ref: '#/components/schemas/Submitted'}}}}
        default: {$ref: '#/components/responses/Problem'}
  /api/v1/jobs/{job}:
    get:
      operationId: getJob
      summary: "A job or an array's tasks, whenever they ran"
      parameters:
        - $ref: '#/components/parameters/job'
      responses:
        '200': {description: OK, content: {application/json: {schema: {type: array, items: {$ref: '#/components/schemas/Job'}}}}}
        default: {$ref: '#/components/responses/Problem'}
  /api/v1/jobs/{job}/why:
    get:
      operationId: explainJob
      summary: Why a job waits or how it ended
      parameters:
        - $ref: '#/components/parameters/job'
      responses:
        '200': {description: OK, content: {application/json: {schema: {type: array, items: {$ref: '#/components/schemas/Explanation'}}}}}
        default: {$ref: '#/components/responses/Problem'}
  /api/v1/jobs/{job}/cancel:
    post:
      operationId: cancelJob
      summary: End a job
      parameters:
        - $ref: '#/components/parameters/job'
      responses:
        '200': {description: OK, content: {application/json: {schema: {type: array, items: {$ref: '#/components/schemas/Job'}}}}}
        default: {$ref: '#/components/responses/Problem'}
  /api/v1/jobs/{job}/hold:
    post:
      operationId: holdJob
      summary: Keep a job from starting
      parameters:
        - $ref: '#/components/parameters/job'
      responses:
        '200': {description: OK, content: {application/json: {schema: {type: array, items: {$ref: '#/components/schemas/Job'}}}}}
        default: {$ref: '#/components/responses/Problem'}
  /api/v1/jobs/{job}/release:
    post:
      operationId: releaseJob
      summary: Let a held job start
      parameters:
        - $ref: '#/components/parameters/job'
      responses:
        '200': {description: OK, content: {application/json: {schema: {type: array, items: {$ref: '#/components/schemas/Job'}}}}}
        default: {$ref: '#/components/responses/Problem'}
  /api/v1/jobs/{job}/requeue:
    post:
      operationId: requeueJob
      summary: Run a job again from the top
      parameters:
        - $ref: '#/components/parameters/job'
      responses:
        '200': {description: OK, content: {application/json: {schema: {type: array, items: {$ref: '#/components/schemas/Job'}}}}}
        default: {$ref: '#/components/responses/Problem'}
  /api/v1/nodes:
    get:
      operationId: listNodes
      summary: Every node
      responses:
        '200': {description: OK, content: {application/json: {schema: {type: array, items: {$ref: '#/components/schemas/Node'}}}}}
        default: {$ref: '#/components/responses/Problem'}
  /api/v1/nodes/{nodes}:
    get:
      operationId: getNodes
      summary: Some nodes
      parameters:
        - $ref: '#/components/parameters/nodes'
      responses:
        '200': {description: OK, content: {application/json: {schema: {type: array, items: {$ref: '#/components/schemas/Node'}}}}}
        default: {$ref: '#/components/responses/Problem'}
  /api/v1/nodes/{nodes}/drain:
    post:
      operationId: drainNodes
      summary: Give nodes no new jobs (administrators)
      parameters:
        - $ref: '#/components/parameters/nodes'
      requestBody: {required: true, content: {application/json: {schema: {$ref: '#/components/schemas/Drain'}}}}
      responses:
        '200': {description: OK, content: {application/json: {schema: {type: array, items: {$ref: '#/components/schemas/Node'}}}}}
        default: {$ref: '#/components/responses/Problem'}
  /api/v1/nodes/{nodes}/resume:
    post:
      operationId: resumeNodes
      summary: Put nodes back in service (administrators)
      parameters:
        - $ref: '#/components/parameters/nodes'
      responses:
        '200': {description: OK, content: {application/json: {schema: {type: array, items: {$ref: '#/components/schemas/Node'}}}}}
        default: {$ref: '#/components/responses/Problem'}
  /api/v1/partitions:
    get:
      operationId: listPartitions
      summary: Every partition
      responses:
        '200': {description: OK, content: {application/json: {schema: {type: array, items: {$ref: '#/components/schemas/Partition'}}}}}
        default: {$ref: '#/components/responses/Problem'}
  /api/v1/accounts:
    get:
      operationId: listAccounts
      summary: "The tree of accounts and users, with their usage"
      responses:
        '200': {description: OK, content: {application/json: {schema: {type: array, items: {$ref: '#/components/schemas/Share'}}}}}
        default: {$ref: '#/components/responses/Problem'}
  /api/v1/gpus:
    get:
      operationId: listGpus
      summary: Every GPU and its health
      responses:
        '200': {description: OK, content: {application/json: {schema: {type: array, items: {$ref: '#/components/schemas/Gpu'}}}}}
        default: {$ref: '#/components/responses/Problem'}
  /api/v1/cloud:
    get:
      operationId: getCloud
      summary: The elastic groups and their machines
      parameters:
        - {name: events, in: query, schema: {type: integer}, description: "So many of the latest events, and 10 by default"}
      responses:
        '200': {description: OK, content: {application/json: {schema: {$ref: '#/components/schemas/Cloud'}}}}
        default: {$ref: '#/components/responses/Problem'}
  /api/v1/cost:
    get:
      operationId: getCost
      summary: What the machines have cost
      parameters:
        - {name: by, in: query, schema: {type: string}, description: "group, account, user or job"}
        - {name: from, in: query, schema: {type: string}, description: Like 2030-01-31 or now-7days. The month's start by default}
        - {name: to, in: query, schema: {type: string}, description: Now by default}
      responses:
        '200': {description: OK, content: {application/json: {schema: {$ref: '#/components/schemas/Cost'}}}}
        default: {$ref: '#/components/responses/Problem'}
  /api/v1/audit:
    get:
      operationId: listAudit
      summary: "Who changed what, newest first (administrators)"
      parameters:
        - {name: user, in: query, schema: {type: string}, description: Who did it}
        - {name: way, in: query, schema: {type: string}, description: "command, portal or rest"}
        - {name: search, in: query, schema: {type: string}, description: Text that the entry contains}
        - {name: since, in: query, schema: {type: string}, description: Like 2030-01-31 or now-7days}
        - {name: limit, in: query, schema: {type: integer}, description: "Up to 10000, and 100 by default"}
        - {name: before, in: query, schema: {type: integer, format: int64}, description: The last id of the page before}
      responses:
        '200': {description: OK, content: {application/json: {schema: {type: array, items: {$ref: '#/components/schemas/AuditEntry'}}}}}
        default: {$ref: '#/components/responses/Problem'}
components:
  securitySchemes:
    token: {type: http, scheme: bearer, bearerFormat: JWT}
  parameters:
    job: {name: job, in: path, required: true, schema: {type: string}, description: "Like 12, or 12_3 for a task"}
    nodes: {name: nodes, in: path, required: true, schema: {type: string}, description: A name or a host list}
    user: {name: user, in: query, schema: {type: string}, description: A name or an id}
    state: {name: state, in: query, schema: {$ref: '#/components/schemas/State'}}
    partition: {name: partition, in: query, schema: {type: string}}
    search: {name: search, in: query, schema: {type: string}, description: "Part of the name in any case, or an id"}
    limit: {name: limit, in: query, schema: {type: integer, minimum: 1, maximum: 1000, default: 100}}
    after: {name: after, in: query, schema: {type: string}, description: The `next` of the page before}
  responses:
    Problem:
      description: 400 malformed, 401 no valid token, 403 not allowed, 404 unknown, 422 refused, 429 too many calls
      content: {application/problem+json: {schema: {$ref: '#/components/schemas/Problem'}}}
  schemas:
    Problem:
      description: "A refusal, as in RFC 9457"
      type: object
      required: [status, title, detail, code]
      properties:
        status: {type: integer}
        title: {type: string}
        detail: {type: string, description: The cause and the fix}
        code: {type: [string, 'null'], description: "Like INVALID_PARTITION, if the cluster refused"}
    Health:
      description: How the controller stands
      type: object
      required: [status]
      properties:
        status: {type: string, enum: [ok, store-failing]}
    State:
      type: string
      enum: [PENDING, CONFIGURING, RUNNING, SUSPENDED, COMPLETING, COMPLETED, CANCELLED, FAILED, TIMEOUT, NODE_FAIL,
        DEADLINE, OUT_OF_MEMORY, PREEMPTED, REQUEUED]
    Exit:
      description: How a script ended
      type: object
      required: [status, signal]
      properties:
        status: {type: integer}
        signal: {type: integer}
    Job:
      description: "A job, a task of an array, or tasks that wait alike"
      type: object
      required: [job, id, count, name, user, account, qos, partition, state, reason, priority, restarts, nodes,
        nodeCount, cpus, memoryMiB, gpus, timeLimitMinutes, submittedAt, startedAt, endedAt, exit, workDir, output,
        comment]
      properties:
        job: {type: string, description: "Like 12, 12_3 or 12_[4-9]"}
        id: {type: integer, format: int64}
        count: {type: integer, description: How many tasks it stands for}
        name: {type: string}
        user: {type: string}
        account: {type: [string, 'null']}
        qos: {type: [string, 'null']}
        partition: {type: string}
        state: {$ref: '#/components/schemas/State'}
        reason: {type: string, description: As squeue shows it}
        priority: {type: integer, format: int64}
        restarts: {type: integer}
        nodes: {type: array, items: {type: string}}
        nodeCount: {type: integer}
        cpus: {type: integer}
        memoryMiB: {type: integer, format: int64}
        gpus: {type: integer}
        timeLimitMinutes: {type: [integer, 'null']}
        submittedAt: {type: string, format: date-time}
        startedAt: {type: [string, 'null'], format: date-time}
        endedAt: {type: [string, 'null'], format: date-time}
        exit: {oneOf: [{$ref: '#/components/schemas/Exit'}, {type: 'null'}]}
        workDir: {type: string}
        output: {type: [string, 'null']}
        comment: {type: [string, 'null']}
    JobPage:
      description: Some jobs
      type: object
      required: [jobs, next]
      properties:
        jobs: {type: array, items: {$ref: '#/components/schemas/Job'}}
        next: {type: [string, 'null'], description: The value of `after` for the next page}
    Submission:
      description: What sbatch would be given
      type: object
      required: [script]
      properties:
        script: {type: string, description: "Its text, with any #SBATCH lines"}
        options: {type: array, items: {type: string}, description: "Those of sbatch, like --time=10"}
        arguments: {type: array, items: {type: string}}
        workDir: {type: string, description: The home folder by default}
        environment: {type: object, additionalProperties: {type: string}, description: That of a login by default}
    Submitted:
      description: A new job
      type: object
      required: [id, warnings]
      properties:
        id: {type: integer, format: int64}
        warnings: {type: array, items: {type: string}}
    Event:
      description: "Something that happened, and the job as it left it"
      type: object
      required: [event, time, by, job, id, name, user, state, nodes, exit]
      properties:
        event: {type: string, enum: [submitted, changed, started, suspended, resumed, ending, ended, requeued]}
        time: {type: string, format: date-time}
        by: {type: [string, 'null'], description: Whose request caused it}
        job: {type: string}
        id: {type: integer, format: int64}
        name: {type: string}
        user: {type: string}
        state: {$ref: '#/components/schemas/State'}
        nodes: {type: array, items: {type: string}}
        exit: {oneOf: [{$ref: '#/components/schemas/Exit'}, {type: 'null'}]}
    Explanation:
      description: As muster why gives it
      type: object
      required: [job, name, count, state, reason, cause, advice, earlier, warnings, limit, ahead, expectedStart,
        remedies, details]
      properties:
        job: {type: string}
        name: {type: string}
        count: {type: integer}
        state: {$ref: '#/components/schemas/State'}
        reason: {type: string}
        cause: {type: string}
        advice: {type: string}
        earlier: {type: array, items: {type: string}}
        warnings: {type: array, items: {type: string}}
        limit: {oneOf: [{$ref: '#/components/schemas/Limit'}, {type: 'null'}]}
        ahead: {type: array, items: {$ref: '#/components/schemas/Place'}}
        expectedStart: {type: [string, 'null'], format: date-time}
        remedies: {type: array, items: {type: string}, description: Commands that would start it now}
        details: {type: array, items: {type: string}}
    Limit:
      description: The limit that holds a job
      type: object
      required: [of, name, resource, amount, used, asked]
      properties:
        of: {type: string}
        name: {type: string}
        resource: {type: string}
        amount: {type: integer, format: int64}
        used: {type: integer, format: int64}
        asked: {type: integer, format: int64}
    Place:
      description: A job's place in one partition
      type: object
      required: [partition, ahead, more, first, firmAt]
      properties:
        partition: {type: string}
        ahead: {type: integer, format: int64}
        more: {type: boolean}
        first: {type: array, items: {$ref: '#/components/schemas/Rival'}}
        firmAt: {type: [string, 'null'], format: date-time}
    Rival:
      description: "A job ahead, and what puts it there"
      type: object
      required: [job, user, factor, theirs, own]
      properties:
        job: {type: string}
        user: {type: string}
        factor: {type: string}
        theirs: {type: integer, format: int64}
        own: {type: integer, format: int64}
    Amount:
      description: Of one resource on a node
      type: object
      required: [total, used]
      properties:
        total: {type: integer, format: int64}
        used: {type: integer, format: int64}
    Node:
      description: A node
      type: object
      required: [name, state, flags, partitions, features, cpus, memoryMiB, gpus, jobs, reason, group]
      properties:
        name: {type: string}
        state: {type: string, enum: [IDLE, MIXED, ALLOCATED, DOWN]}
        flags: {type: array, items: {type: string}, description: Like DRAIN or POWERED_DOWN}
        partitions: {type: array, items: {type: string}}
        features: {type: array, items: {type: string}}
        cpus: {$ref: '#/components/schemas/Amount'}
        memoryMiB: {$ref: '#/components/schemas/Amount'}
        gpus: {$ref: '#/components/schemas/Amount'}
        jobs: {type: array, items: {type: integer, format: int64}}
        reason: {type: [string, 'null']}
        group: {type: [string, 'null'], description: Its elastic group}
    Drain:
      description: Why nodes are drained
      type: object
      required: [reason]
      properties:
        reason: {type: string}
    Partition:
      description: A partition. Null stands for no limit
      type: object
      required: [name, byDefault, state, nodes, maxTimeMinutes, defaultTimeMinutes, maxNodes]
      properties:
        name: {type: string}
        byDefault: {type: boolean}
        state: {type: string, enum: [UP, DOWN, DRAIN, INACTIVE]}
        nodes: {type: array, items: {type: string}}
        maxTimeMinutes: {type: [integer, 'null']}
        defaultTimeMinutes: {type: [integer, 'null']}
        maxNodes: {type: [integer, 'null']}
    Share:
      description: "An account, or a user's place in one"
      type: object
      required: [account, user, partition, parent, shares, usageHours, fairShare]
      properties:
        account: {type: string}
        user: {type: [string, 'null']}
        partition: {type: [string, 'null']}
        parent: {type: [string, 'null']}
        shares: {type: [integer, 'null']}
        usageHours: {type: number, description: "Billing hours, after decay"}
        fairShare: {type: [number, 'null']}
    Gpu:
      description: As muster gpu list gives it
      type: object
      required: [node, index, uuid, model, simulated, memoryMiB, file, pci, cpus, mig, migInstances, state,
        quarantined, spared, verdict, reason, next, job, checkedAt]
      properties:
        node: {type: string}
        index: {type: integer}
        uuid: {type: string}
        model: {type: string}
        simulated: {type: boolean}
        memoryMiB: {type: integer, format: int64}
        file: {type: [string, 'null']}
        pci: {type: string}
        cpus: {type: string}
        mig: {type: boolean}
        migInstances: {type: array, items: {type: string}}
        state: {type: string}
        quarantined: {type: boolean}
        spared: {type: boolean}
        verdict: {type: string}
        reason: {type: string}
        next: {type: [string, 'null']}
        job: {type: [string, 'null']}
        checkedAt: {type: [string, 'null'], format: date-time}
    Cloud:
      description: As muster cloud gives it
      type: object
      required: [groups, machines, events, troubles]
      properties:
        groups: {type: array, items: {$ref: '#/components/schemas/Group'}}
        machines: {type: array, items: {$ref: '#/components/schemas/Machine'}}
        events: {type: array, items: {$ref: '#/components/schemas/CloudEvent'}}
        troubles: {type: array, items: {type: string}}
    Group:
      description: An elastic group
      type: object
      required: [name, provider, emulated, nodes, keep, up, booting, ending, state, cause, resting]
      properties:
        name: {type: string}
        provider: {type: string}
        emulated: {type: boolean}
        nodes: {type: string}
        keep: {type: integer}
        up: {type: integer, format: int64}
        booting: {type: integer, format: int64}
        ending: {type: integer, format: int64}
        state: {type: string}
        cause: {type: [string, 'null']}
        resting: {type: array, items: {type: string}}
    Machine:
      description: A rented machine
      type: object
      required: [node, group, state, instance, type, zone, market, address, askedAt, readyAt, note]
      properties:
        node: {type: string}
        group: {type: string}
        state: {type: string}
        instance: {type: string}
        type: {type: string}
        zone: {type: string}
        market: {type: string}
        address: {type: string}
        askedAt: {type: string, format: date-time}
        readyAt: {type: [string, 'null'], format: date-time}
        note: {type: [string, 'null']}
    CloudEvent:
      description: Something that happened to machines
      type: object
      required: [at, group, nodes, event, text]
      properties:
        at: {type: string, format: date-time}
        group: {type: string}
        nodes: {type: string}
        event: {type: string}
        text: {type: string}
    Cost:
      description: As muster cost gives it
      type: object
      required: [from, to, by, rows, total, unpriced, budgets]
      properties:
        from: {type: string, format: date-time}
        to: {type: string, format: date-time}
        by: {type: string}
        rows: {type: array, items: {$ref: '#/components/schemas/CostRow'}}
        total: {$ref: '#/components/schemas/CostRow'}
        unpriced: {type: array, items: {type: string}}
        budgets: {type: array, items: {$ref: '#/components/schemas/Budget'}}
    CostRow:
      description: Some of the machines' time
      type: object
      required: [group, job, user, account, use, hours, unpricedHours, cost]
      properties:
        group: {type: [string, 'null']}
        job: {type: [string, 'null']}
        user: {type: [string, 'null']}
        account: {type: [string, 'null']}
        use: {type: string}
        hours: {type: number}
        unpricedHours: {type: number}
        cost: {type: [number, 'null']}
    Budget:
      description: Where a budget stands
      type: object
      required: [name, groups, period, since, until, limit, spent, unpriced, state, cause]
      properties:
        name: {type: string}
        groups: {type: array, items: {type: string}}
        period: {type: string}
        since: {type: string, format: date-time}
        until: {type: string, format: date-time}
        limit: {type: number}
        spent: {type: number}
        unpriced: {type: boolean}
        state: {type: string}
        cause: {type: [string, 'null']}
    AuditEntry:
      description: One change
      type: object
      required: [id, time, user, way, action, subject, detail]
      properties:
        id: {type: integer, format: int64}
        time: {type: string, format: date-time}
        user: {type: string}
        way: {type: string, enum: [command, portal, rest]}
        action: {type: string}
        subject: {type: string}
        detail: {type: string}
