-- The schema of v1.sql with one job, held by scontrol requeuehold. Never edit it: see StoredFormatTest.
BEGIN TRANSACTION;
CREATE TABLE content (
    hash TEXT PRIMARY KEY,
    bytes BYTEA NOT NULL
);
CREATE TABLE "flyway_schema_history" (
    "installed_rank" INT NOT NULL PRIMARY KEY,
    "version" VARCHAR(50),
    "description" VARCHAR(200) NOT NULL,
    "type" VARCHAR(20) NOT NULL,
    "script" VARCHAR(1000) NOT NULL,
    "checksum" INT,
    "installed_by" VARCHAR(100) NOT NULL,
    "installed_on" TEXT NOT NULL DEFAULT (strftime('%Y-%m-%d %H:%M:%f','now')),
    "execution_time" INT NOT NULL,
    "success" BOOLEAN NOT NULL
);
INSERT INTO "flyway_schema_history" VALUES(1,'1','jobs and nodes','SQL','V1__jobs_and_nodes.sql',1295298856,'','2026-12-25 15:50:06.047',77,1);
CREATE TABLE job (
    id BIGINT NOT NULL,
    attempt INTEGER NOT NULL,
    lead_id BIGINT NOT NULL, -- the array's id, or else the job's own
    task INTEGER NOT NULL, -- 0 for a plain job, 2147483647 for folded tasks
    user_id BIGINT NOT NULL,
    queued_at BIGINT NOT NULL,
    ended_at BIGINT NOT NULL, -- 9223372036854775807 until it ends
    doc TEXT NOT NULL,
    PRIMARY KEY (id, attempt)
);
INSERT INTO "job" VALUES(11,0,11,0,0,1894709260000,9223372036854775807,'{"id":11,"origin":{"user":{"name":"root"},"group":{"name":"root"},"host":"login","session":77,"folder":"/work","commandLine":"sbatch run.sh a","warnings":["Line 3 is ignored."]},"payload":{"script":"a8076d3d28d21e02012b20eaf7dbf75409a6277134439025f282e368e3305abf","environment":"e3b0c44298fc1c149afbf4c8996fb92427ae41e4649b934ca495991b7852b855","arguments":"ffe9aaeaa2a2d5048174df0b80599ef0197ec024c4b051bc9860cff58ef7f9f3"},"spec":{"name":"café","partitions":["gpu"],"resources":{"nodes":{"min":1,"max":2},"tasks":2,"tasksPerNode":2,"tasksPerSocket":1,"tasksPerGpu":1,"cpusPerTask":1,"cpusPerGpu":1,"minCpusPerNode":2,"memory":{"size":100,"per":"GPU"},"gpus":{"type":"t4","count":2},"gpusPerNode":{"type":"t4","count":2},"gpusPerTask":{"type":"t4","count":1},"tmpDisk":0,"sockets":1,"coresPerSocket":1,"threadsPerCore":1,"wholeCores":true,"exclusive":true,"overcommit":true,"spread":true,"contiguous":true,"fewestNodes":true,"preference":"[intel|amd]","requiredNodes":["gpu1"],"excludedNodes":["gpu2"]},"batch":{"workDir":"/work","command":"/work/run.sh a","input":"in","output":"%j.out","error":"%j.err","append":true,"umask":18,"limits":[{"kind":"AS","value":-1},{"kind":"CORE","value":-1},{"kind":"CPU","value":-1},{"kind":"DATA","value":-1},{"kind":"FSIZE","value":-1},{"kind":"MEMLOCK","value":-1},{"kind":"NOFILE","value":-1},{"kind":"NPROC","value":-1},{"kind":"RSS","value":-1},{"kind":"STACK","value":-1}],"loginEnvironment":true},"timeLimit":2147483647,"minTime":5,"deadline":1895486860000,"warning":{"signal":15,"target":"ALL","lead":30000},"nice":5,"priority":100,"requeue":true,"killOnInvalidDependency":true,"account":"lab","qos":"high","wckey":"key","comment":"note","adminComment":"admin note","mailEvents":["INVALID_DEPEND","BEGIN","END","FAIL","REQUEUE","STAGE_OUT","TIME_LIMIT","TIME_LIMIT_90","TIME_LIMIT_80","TIME_LIMIT_50","ARRAY_TASKS"],"mailUser":"root@example.org"},"requested":{"nodes":1,"tasks":2,"cpus":2,"memory":200,"gpus":2},"gate":{"hold":"REQUEUED","dependency":{"conditions":[{"kind":"AFTER","parent":{"id":8},"delayMinutes":30,"due":1894711060000},{"kind":"AFTERANY","parent":{"id":2,"tasks":"5"}},{"kind":"AFTEROK","parent":{"id":1},"failed":true},{"kind":"AFTERNOTOK","parent":{"id":2},"wholeArray":true},{"kind":"AFTERCORR","parent":{"id":2},"wholeArray":true},{"kind":"AFTEROK","parent":{"id":9}}],"any":true},"notBefore":1894712860000},"queuedAt":1894709260000,"state":{"is":"Pending"}}');
CREATE TABLE job_event (
    job_id BIGINT NOT NULL,
    position INTEGER NOT NULL,
    doc TEXT NOT NULL,
    PRIMARY KEY (job_id, position)
);
CREATE TABLE node_status (
    name TEXT PRIMARY KEY,
    doc TEXT NOT NULL
);
CREATE TABLE partition_change (
    name TEXT PRIMARY KEY,
    doc TEXT NOT NULL,
    declared TEXT NOT NULL
);
CREATE INDEX "flyway_schema_history_s_idx" ON "flyway_schema_history" ("success");
CREATE INDEX job_by_lead ON job (lead_id, task);
CREATE INDEX job_by_end ON job (ended_at, user_id, queued_at);
COMMIT;
