@import io.muster.portal.web.*
@param Frame frame
@param io.muster.portal.submit.SubmitPage page
@template.layout(frame = frame, title = "New job", head = @`<script src="${Assets.url("submit.js")}" defer></script>`, content = @`
  <header class="heading">
    <div><h1>New job</h1><p>Start from a template, or from a script of your own</p></div>
    <form class="toolbar" action="/submit">
      <input name="path" value="${page.start().startsWith("/") ? page.start() : ""}" placeholder="Path on the cluster" aria-label="Path of a script on the cluster" required spellcheck="false" autocapitalize="none">
      <button>Open</button>
    </form>
  </header>
  <nav class="tabs" aria-label="Templates">
    @for(var name : page.templates())<a href="${Links.to("/submit", "template", name)}" aria-current="${name.equals(page.start()) ? "page" : null}">${name}</a>@endfor
  </nav>
  <form class="columns narrow-end" id="job" method="post" action="/submit">
    @template.parts.token(frame)
    <input type="hidden" name="once" value="${page.form().once()}">
    <input type="hidden" name="file" value="${page.form().file()}">
    <div class="stack">
      <section class="card">
        <header><h2>Resources</h2><span class="muted">An empty field leaves it to the script</span></header>
        <div class="fields three">@template.submit.fields(page, true)</div>
        <details open="${page.form().usesUncommonFields()}">
          <summary>More options</summary>
          <div class="fields">@template.submit.fields(page, false)</div>
        </details>
      </section>
      <section class="card">
        <header>
          <h2><label for="script">Script</label></h2>
          <label class="button small">@template.parts.icon("upload")From this computer<input class="unseen" id="local-script" type="file"></label>
        </header>
        <textarea class="code" id="script" name="script" rows="14" spellcheck="false" autocapitalize="none">
${page.form().script()}</textarea>
        <div class="fields"><label class="whole">Run it in this folder<input name="folder" value="${page.form().folder()}" spellcheck="false" autocapitalize="none"></label></div>
      </section>
    </div>
    <section class="card sticky">
      <h2>Check</h2>
      <div class="stack" id="check" aria-live="polite" hx-post="/submit/check" hx-sync="this:replace" hx-trigger="${page.refusal() == null ? "load, " : ""}input from:#job delay:400ms">
        @if(page.refusal() != null)@template.submit.check(frame, page.refusal())@else<p class="muted">Checking…</p>@endif
      </div>
      <button class="primary">Submit job</button>
    </section>
  </form>
`)
