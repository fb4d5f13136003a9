@import io.muster.core.api.*
@import io.muster.core.job.*
@import io.muster.portal.jobs.*
@import io.muster.portal.web.Frame
@import io.muster.portal.web.Words
@param Frame frame
@param JobPage page
!{var view = page.subject().view(); var job = view.job(); var spec = job.spec(); boolean single = page.tasks() == null;}
<section class="card">
  <h2>Details</h2>
  <dl class="facts">
    <dt>User</dt><dd>${job.origin().user().name()}</dd>
    @if(spec.account() != null)<dt>Account</dt><dd>${spec.account()}</dd>@endif
    @if(spec.qos() != null)<dt>QOS</dt><dd>${spec.qos()}</dd>@endif
    <dt>Partition</dt><dd>${view.partition()}</dd>
    <dt>${single ? "Size" : "Each task"}</dt><dd>${JobWords.size(view.totals())}</dd>
    @if(single && job.run().isPresent())
      <dt>Nodes</dt><dd>${JobWords.nodes(job)}</dd>
      <dt>Time</dt>
      <dd>
        ${Words.length(job.elapsed(frame.now()))}
        @if(!view.limit().unlimited())
          <span class="muted">of ${JobWords.limit(view.limit())}</span>
          <meter aria-label="Time used" value="${job.elapsed(frame.now()).toSeconds()}" max="${view.limit().length().toSeconds()}"></meter>
        @endif
      </dd>
    @else
      <dt>Time limit</dt><dd>${JobWords.limit(view.limit())}</dd>
    @endif
    @if(single && job.pending())
      <dt>Priority</dt><dd>${Words.number(view.priority())}</dd>
      @if(!JobWords.place(view).isEmpty())<dt>Reason</dt><dd>${view.reason().toString()}</dd>@endif
      @if(view.start().isPresent())<dt>Expected start</dt><dd>@template.parts.time(view.start().get())</dd>@endif
    @endif
    @if(single && !JobWords.exit(job).isEmpty())<dt>Exit</dt><dd>${JobWords.exit(job)}</dd>@endif
    @if(single && job.restarts() > 0)<dt>Attempt</dt><dd>${job.restarts() + 1}</dd>@endif
    @if(!single)<dt>Submitted</dt><dd>@template.parts.time(job.queuedAt())</dd>@endif
    @if(!single && job.array().throttle() > 0)<dt>At once</dt><dd>${Words.counted(job.array().throttle(), "task")}</dd>@endif
    <dt>Folder</dt><dd><code>${spec.batch().workDir()}</code></dd>
    @if(spec.comment() != null)<dt>Comment</dt><dd>${spec.comment()}</dd>@endif
  </dl>
</section>
@if(!page.timeline().isEmpty())
  <section class="card">
    <h2>Timeline</h2>
    <ol class="timeline">
      @for(var moment : page.timeline())<li class="${moment.tone()}"><span>${moment.text()}</span>@template.parts.time(moment.at())</li>@endfor
    </ol>
  </section>
@endif
