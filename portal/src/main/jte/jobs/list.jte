@import io.muster.core.api.*
@import io.muster.core.job.*
@import io.muster.portal.jobs.*
@import io.muster.portal.web.Frame
@import io.muster.portal.web.Words
@import io.muster.portal.web.Role
@param Frame frame
@param JobList page
!{var filters = page.filters(); var title = filters.history() ? "History" : "Jobs"; var first = filters.link(filters.path());}
@template.layout(frame = frame, title = title, content = @`
  <header class="heading">
    <div><h1>${title}</h1><p>${filters.history() ? "Every job that has ended, the latest first" : "Waiting, running and just ended"}</p></div>
    <div class="buttons" id="buttons" data-live="manual">
      <a class="button" href="${filters.link(filters.path() + ".csv")}" download>@template.parts.icon("download")Export CSV</a>
      @if(frame.may(Role.USER))<a class="button primary" href="/submit">@template.parts.icon("plus")New job</a>@endif
    </div>
  </header>
  @if(!filters.history())
    @if(frame.may(Role.USER))<div class="stack" hx-get="/home-room" hx-trigger="load"></div>@endif
    <div class="tiles" id="counts" data-live>
      @for(var status : java.util.List.of(Status.RUNNING, Status.PENDING, Status.COMPLETED, Status.FAILED))
        <a class="stat" href="${filters.withStatus(status).link("/jobs")}">
          <span>${Status.UNFINISHED.contains(status) ? JobWords.state(status) : "Just " + JobWords.state(status).toLowerCase(java.util.Locale.ROOT)}</span><b>${Words.number(page.count(status))}</b>
        </a>
      @endfor
    </div>
  @endif
  <form class="toolbar" action="${filters.path()}" role="search" data-filter>
    <input type="search" name="q" value="${filters.text()}" placeholder="Search by name or id" aria-label="Search by name or id" data-search>
    <input class="short" type="search" name="user" value="${filters.user()}" placeholder="All users" aria-label="User" autocapitalize="none" spellcheck="false">
    <select name="state" aria-label="State">
      <option value="">Any state</option>
      @for(var status : filters.states())<option value="${status.name()}" selected="${status == filters.status()}">${JobWords.state(status)}</option>@endfor
    </select>
    <select name="partition" aria-label="Partition">
      <option value="">Any partition</option>
      @for(var name : page.partitions())<option selected="${name.equals(filters.partition())}">${name}</option>@endfor
    </select>
    @if(filters.history())
      <select name="days" aria-label="Ended">
        <option value="">Any time</option>
        @for(int days : new int[] {1, 7, 30, 365})<option value="${days}" selected="${days == filters.days()}">Last ${days == 1 ? "24 hours" : days + " days"}</option>@endfor
      </select>
    @endif
  </form>
  <section class="card" id="jobs" data-live="${filters.history() ? "manual" : "always"}">
    @if(!page.found().jobs().isEmpty())
      @template.jobs.table(frame = frame, jobs = page.found().jobs(), offers = page.offers(), back = page.here(), filters = filters)
    @elseif(filters.isNarrow() || page.later() || !(filters.user().isEmpty() || filters.user().equals(frame.user())))
      @template.parts.empty(icon = "search", title = "No job matches", content = @`
        <p>${filters.history() ? "Jobs that have not ended are under Jobs." : "Jobs that ended more than a few minutes ago are under History."}</p>
        <p class="buttons">
          <a class="button" href="${filters.path()}">Clear the filters</a>
          <a class="button" href="${filters.withStatus(null).link(filters.history() ? "/jobs" : "/history")}">Search ${filters.history() ? "the queue" : "history"}</a>
        </p>
      `)
    @else
      @template.parts.empty(icon = filters.history() ? "history" : "jobs", title = filters.history() ? "No job has ended yet" : "No jobs right now", content = @`
        <p>${filters.user().isEmpty() ? "Jobs" : "Your jobs"} appear here, whether they are submitted in the portal or with <code>sbatch</code>.</p>
        <p class="buttons">
          @if(frame.may(Role.USER))<a class="button" href="/submit">Submit a job</a>@endif
          @if(!filters.user().isEmpty())<a class="button" href="${filters.withUser("").link(filters.path())}">Show everyone's</a>@endif
        </p>
      `)
    @endif
    @template.parts.pager(first = page.later() ? first : null, next = page.found().next() == null ? null : first + "&after=" + page.found().next())
  </section>
`)
