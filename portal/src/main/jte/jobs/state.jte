@import io.muster.portal.jobs.JobWords
@param io.muster.core.job.Status status
@param boolean held = false
<span class="badge ${held ? "" : JobWords.tone(status)}">${held ? "Held" : JobWords.state(status)}</span>