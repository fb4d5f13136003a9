@import io.muster.portal.web.*
@param Frame frame
@param io.muster.portal.site.AuditLog page
!{var filters = page.filters();}
@template.layout(frame = frame, title = "Audit log", content = @`
  <header class="heading">
    <div><h1>Audit log</h1><p>Who changed what, by command, in the portal or over REST</p></div>
    <div class="buttons" id="buttons" data-live="manual">@template.parts.export(filters.link("/audit.csv", ""))</div>
  </header>
  <form class="toolbar" action="/audit" role="search" data-filter>
    <input type="search" name="q" value="${filters.text()}" placeholder="Search actions, subjects and details" aria-label="Search" data-search>
    <input class="short" type="search" name="user" value="${filters.user()}" placeholder="All users" aria-label="User" autocapitalize="none" spellcheck="false">
    <select name="way" aria-label="Way">
      <option value="">Any way</option>
      @for(var way : io.muster.core.user.Way.values())<option selected="${way.word().equals(filters.way())}">${way.word()}</option>@endfor
    </select>
    <select name="days" aria-label="Time">
      <option value="">Any time</option>
      @for(var days : java.util.List.of("1", "7", "30", "365"))<option value="${days}" selected="${days.equals(filters.days())}">Last ${days.equals("1") ? "24 hours" : days + " days"}</option>@endfor
    </select>
  </form>
  <section class="card" id="entries" data-live="manual">
    @if(page.entries().isEmpty())
      @template.parts.empty(icon = "search", title = filters.any() ? "No entry matches" : "Nothing has been changed yet", content = @`@if(filters.any())<p class="buttons"><a class="button" href="/audit">Clear the filters</a></p>@endif`)
    @else
      <div class="table"><table class="stacked">
        <thead><tr><th>Time</th><th>User</th><th>Action</th><th>Subject</th><th>Detail</th><th class="wide">Way</th></tr></thead>
        <tbody>
        @for(var entry : page.entries())
          <tr>
            <td class="muted">@template.parts.time(entry.at())</td>
            <td><a class="plain" href="${Links.to("/audit", "user", entry.user().name())}">${entry.user().name()}</a></td>
            <td><b>${entry.deed().action()}</b></td>
            <td class="text long">${entry.deed().subject()}</td>
            <td class="text long muted">${entry.deed().detail()}</td>
            <td class="wide"><span class="badge">${entry.way().word()}</span></td>
          </tr>
        @endfor
        </tbody>
      </table></div>
    @endif
    @template.parts.pager(first = page.later() ? filters.link("/audit", "") : null, next = page.more() ? filters.link("/audit", page.entries().getLast().id()) : null)
  </section>
`)
