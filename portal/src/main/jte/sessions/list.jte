@import io.muster.portal.web.*
@import io.muster.portal.jobs.JobWords
@param Frame frame
@param io.muster.portal.sessions.SessionList.Page page
@template.layout(frame = frame, title = "Sessions", head = @`<link rel="stylesheet" href="${Assets.url("workspace.css")}">`, content = @`
  <header class="heading"><div><h1>Sessions</h1><p>Each runs as a job, and goes on when you close its tab</p></div></header>
  <div class="stack" hx-get="/home-room" hx-trigger="load"></div>
  @if(!page.mistakes().isEmpty())
    <div class="notice warn"><h2>Some applications are not offered</h2>@for(var mistake : page.mistakes())<p>${mistake}</p>@endfor</div>
  @endif
  <nav class="shelf" aria-label="Start a session">
    @for(var app : page.apps())
      <a class="stat" href="/sessions/new/${app.name()}">
        <strong>@template.parts.icon(app.name().equals("terminal") ? "terminal" : "apps") Start ${app.title()}</strong><span>${app.description()}</span>
      </a>
    @endfor
  </nav>
  <div class="stack" id="sessions" data-live>
    @for(var card : page.sessions())
      !{var job = card.view().job();}
      <section class="card session" id="session-${job.label()}">
        <header>
          <h2>${card.title()} @template.jobs.state(job.status())</h2>
          <div class="buttons">
            @if(!card.address().isEmpty())<a class="button primary" href="${card.address()}" target="_blank" rel="noopener">Open</a>@endif
            @if(!job.ended())@template.parts.action(frame = frame, to = JobWords.page(job) + "/cancel", label = "Stop", style = "danger", confirm = "Stop this session? What it has not saved is lost.", fields = java.util.Map.of("back", "/sessions"))@endif
          </div>
        </header>
        <dl>
          <div><dt>Job</dt><dd><a href="${JobWords.page(job)}">${job.label()}</a></dd></div>
          @if(!card.left().isEmpty())<div><dt>Time left</dt><dd>${card.left()}</dd></div>@endif
          @if(!JobWords.place(card.view()).isEmpty())<div><dt>${job.pending() ? "Reason" : "Node"}</dt><dd>${JobWords.place(card.view())}</dd></div>@endif
          <div><dt>Partition</dt><dd>${card.view().partition()}</dd></div>
          <div><dt>Size</dt><dd>${JobWords.size(card.view().totals())}</dd></div>
        </dl>
        @if(!card.note().isEmpty())<p class="${job.ended() ? "notice bad" : "muted"}">${card.note()}</p>@endif
      </section>
    @else
      <section class="card">@template.parts.empty(icon = "apps", title = "No sessions right now", content = @`<p>Start one above. It is listed here, with its time left, until it ends.</p>`)</section>
    @endfor
  </div>
`)
