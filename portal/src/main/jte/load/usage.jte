@import io.muster.portal.load.*
@import io.muster.portal.web.*
@param Frame frame
@param UseByAccount page
@template.layout(frame = frame, title = "Usage", content = @`
  <header class="heading">
    <div><h1>Usage</h1><p>What jobs have held since @template.parts.time(page.from())</p></div>
    <div class="buttons">@template.parts.export(Links.to("/usage.csv", "days", page.days()))</div>
  </header>
  <nav class="tabs" aria-label="Period">
    @for(int days : UseByAccount.PERIODS)<a href="/usage?days=${days}" aria-current="${days == page.days() ? "page" : null}">${days == 1 ? "Today" : days + " days"}</a>@endfor
  </nav>
  <div class="stack" id="usage" data-live="${page.complete() ? "manual" : "always"}">
    @if(!page.complete())<p class="notice info">Older jobs are still being read, so these figures are still growing.</p>@endif
    @if(page.users().isEmpty())
      <section class="card">@template.parts.empty(icon = "chart", title = "No job has run in this period", content = @`<p>Each account's and each user's hours appear here. For earlier periods there is <code>sreport</code>.</p>`)</section>
    @else
      <div class="tiles">
        <div class="stat"><span>CPU hours</span><b>${UseByAccount.hours(page.sum().cpus())}</b></div>
        <div class="stat"><span>GPU hours</span><b>${UseByAccount.hours(page.sum().gpus())}</b></div>
        <div class="stat"><span>Jobs started</span><b>${Words.number(page.sum().started())}</b></div>
        <div class="stat"><span>Mean wait</span><b>${Words.length(page.sum().meanWait())}</b></div>
      </div>
      @for(boolean accounts : new boolean[] {true, false})
        !{var rows = accounts ? page.accounts() : page.users();}
        <section class="card">
          <div class="table"><table class="even">
            <thead><tr><th>${accounts ? "Account" : "User"}</th><th class="wide">${accounts ? "Users" : "Accounts"}</th><th class="wide">Share of CPU hours</th><th class="number">CPU hours</th><th class="number">GPU hours</th><th class="number wide">Jobs</th><th class="number wide">Mean wait</th></tr></thead>
            <tbody>
            @for(var row : rows.subList(0, Math.min(rows.size(), UseByAccount.MOST_SHOWN)))
              !{long percent = Math.round(100.0 * row.used().cpus() / Math.max(1, page.sum().cpus()));}
              <tr>
                <td class="clip">@if(!accounts)<a href="${Links.to("/history", "user", row.name())}">${row.name()}</a>@elseif(row.name().isEmpty())<span class="muted">No account</span>@else${row.name()}@endif</td>
                <td class="wide clip muted">${row.others().size() > 3 ? Words.counted(row.others().size(), accounts ? "user" : "account") : String.join(", ", row.others())}</td>
                <td class="wide"><span class="share"><meter value="${percent}" max="100" aria-hidden="true"></meter><span>${percent}%</span></span></td>
                <td class="number">${UseByAccount.hours(row.used().cpus())}</td>
                <td class="number">${UseByAccount.hours(row.used().gpus())}</td>
                <td class="number wide">${Words.number(row.used().started())}</td>
                <td class="number wide">${row.used().started() == 0 ? "–" : Words.length(row.used().meanWait())}</td>
              </tr>
            @endfor
            </tbody>
          </table></div>
          @if(rows.size() > UseByAccount.MOST_SHOWN)<footer>The largest ${UseByAccount.MOST_SHOWN} of ${Words.number(rows.size())}. The export has them all.</footer>@endif
        </section>
      @endfor
    @endif
  </div>
`)
