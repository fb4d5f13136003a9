@import io.muster.portal.web.*
@import io.muster.portal.jobs.JobWords
@param Frame frame
@param io.muster.portal.sessions.TerminalPage page
!{var job = page.view().job();}
@template.origin.bare(title = "Terminal on " + JobWords.nodes(job), style = "console", head = @`
  <link rel="stylesheet" href="${Assets.url("xterm.css")}">
  <link rel="stylesheet" href="${Assets.url("workspace.css")}">
  <script src="${Assets.url("xterm.js")}" defer></script>
  <script src="${Assets.url("xterm-fit.js")}" defer></script>
  <script src="${Assets.url("terminal.js")}" defer></script>
`, content = @`
  <header>
    <b>@template.parts.icon("terminal") ${JobWords.nodes(job)}</b>
    <a href="${page.portal()}${JobWords.page(job)}">Job ${job.label()}</a>
    <span class="muted" id="left" data-seconds="${page.view().end().map(end -> Long.toString(java.time.Duration.between(frame.now(), end).toSeconds())).orElse(null)}"></span>
    <span id="state" role="status"></span>
    <button class="small" id="again" hidden>Connect again</button>
    <a class="button small" href="${page.portal()}/sessions">Sessions</a>
  </header>
  <main id="terminal" data-socket="${page.socket()}"></main>
`)
