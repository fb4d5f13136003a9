@import io.muster.core.api.*
@import io.muster.core.job.*
@import io.muster.portal.jobs.*
@import io.muster.portal.web.Frame
@import io.muster.portal.web.Words
@import io.muster.portal.web.Assets
@import io.muster.portal.web.Links
@import java.util.Map
@param Frame frame
@param JobPage page
!{var job = page.subject().job(); var here = page.subject().page(); var ref = page.subject().ref().toString(); var tasks = page.tasks(); var live = page.liveness();}
@template.layout(frame = frame, title = job.spec().name() + " (" + ref + ")", head = @`
  <link rel="stylesheet" href="${Assets.url("uplot.css")}">
  <script src="${Assets.url("uplot.js")}" defer></script>
  <script src="${Assets.url("job.js")}" defer></script>
`, content = @`
  <div class="stack" id="summary" data-live="${live}">
    <header class="heading">
      <div>
        <div class="crumbs">
          <a href="/jobs">Jobs</a> /
          @if(tasks == null && job.array() != null)<a href="/jobs/${job.leadId().number()}">Array ${job.leadId().number()}</a> / ${job.label()}
          @else ${tasks == null ? "Job" : "Array"} ${ref}
          @endif
        </div>
        <h1><span class="exact">${job.spec().name()}</span> @template.jobs.state(status = page.status(), held = page.status() == Status.PENDING && page.held())</h1>
      </div>
      <div class="buttons">
        @if(page.offers().resubmits(job))
          @if(tasks != null && tasks.someFailed())@template.parts.action(frame = frame, to = here + "/resubmit", label = "Resubmit what failed", fields = Map.of("only", "failed"))@endif
          @if(page.ended())@template.parts.action(frame = frame, to = here + "/resubmit", label = "Resubmit")@endif
        @endif
        @if(page.offers().controls(job) && !page.ended())
          @if(page.waits())@template.parts.action(frame = frame, to = here + (page.held() ? "/release" : "/hold"), label = page.held() ? "Release" : "Hold")@endif
          @template.parts.action(frame = frame, to = here + "/cancel", label = tasks == null ? "Cancel job" : "Cancel all tasks", style = "danger", confirm = "Cancel job " + ref + "?")
        @endif
      </div>
    </header>
    @for(var why : page.why())
      <div class="notice ${JobWords.tone(why.state())}">
        <p>${why.sentence()}</p>
        @for(var line : why.details())<p class="exact muted">${line}</p>@endfor
        @for(var line : why.earlier())<p class="muted">Earlier, ${line}</p>@endfor
        @for(var line : why.warnings())<p class="muted">Warning at submission: ${line}</p>@endfor
      </div>
    @endfor
  </div>
  <div class="columns narrow-end">
    <div class="stack">
      @if(tasks != null)
        <section class="card" id="tasks" data-live="${live}">
          <nav class="tabs" aria-label="Tasks by state">
            <a href="${here}" aria-current="${tasks.chosen() == null ? "page" : null}">All ${Words.counted(job.array().shape().count(), "task")}</a>
            @for(var count : tasks.tally().entrySet())
              <a href="${Links.to(here, "state", count.getKey())}" aria-current="${tasks.chosen() == count.getKey() ? "page" : null}">${JobWords.state(count.getKey())} <span class="badge ${JobWords.tone(count.getKey())}">${Words.number(count.getValue())}</span></a>
            @endfor
          </nav>
          !{var state = tasks.chosen() == null ? "" : tasks.chosen().name();}
          @if(tasks.found().jobs().isEmpty())@template.parts.empty(icon = "search", title = "No task is in that state now")
          @else @template.jobs.table(frame = frame, jobs = tasks.found().jobs(), offers = page.offers(), back = Links.to(here, "state", state))
          @endif
          @template.parts.pager(first = tasks.later() ? Links.to(here, "state", state) : null, next = tasks.found().next() == null ? null : Links.to(here, "state", state, "after", tasks.found().next()))
        </section>
      @else
        @if(page.offers().owns(job) && job.spec().hasScript())
          !{var files = JobFiles.of(job);}
          @for(var stream : files.error().equals(files.output()) ? java.util.List.of("output") : java.util.List.of("output", "error"))
            <section class="card">
              <header id="about-${stream}" data-live="${live}">
                <h2>${stream.equals("error") ? "Errors" : "Log"} <code class="muted">${stream.equals("error") ? files.error() : files.output()}</code></h2>
                @if(job.run().isPresent())<a class="button small" href="${here}/log/whole?stream=${stream}">@template.parts.icon("download")Download</a>@endif
              </header>
              <pre class="log" tabindex="0" aria-label="The job's ${stream}" data-log="${here}/log?stream=${stream}" data-empty="Nothing yet."></pre>
            </section>
          @endfor
        @endif
        <section class="card">
          <header><h2>Use over time</h2><span class="muted legend-of-plots">Dashed: what it asked for</span></header>
          <div class="plots" data-use="${here}/use"><p class="muted">Plots appear a few seconds after the job starts.</p></div>
        </section>
      @endif
      <div class="stack" id="graph" data-live="${live}">@if(!page.graph().arrows().isEmpty())@template.jobs.graph(page.graph(), job.leadId())@endif</div>
      @if(page.script() != null)<details class="card"><summary>Script</summary><pre class="code">${page.script()}</pre></details>@endif
    </div>
    <div class="stack" id="facts" data-live="${live}">@template.jobs.facts(frame, page)</div>
  </div>
`)
