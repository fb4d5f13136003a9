@import io.muster.core.cost.Budget
@import io.muster.portal.cloud.CostPage
@import io.muster.portal.web.*
@param Frame frame
@param CostPage page
!{var listing = page.statement() == null ? null : page.statement().by(page.by());}
@template.layout(frame = frame, title = "Cost", content = @`
  <header class="heading">
    <div><h1>Cost</h1><p>What the elastic groups' machines cost, in the currency of their prices${page.emulated() ? ". Emulated machines are not billed" : ""}</p></div>
    <div class="buttons">@template.parts.export(page.link("/cost.csv", page.lastMonth(), page.by()))</div>
  </header>
  <nav class="tabs" aria-label="Period">
    <a href="${page.link("/cost", false, page.by())}" aria-current="${page.lastMonth() ? null : "page"}">This month</a>
    <a href="${page.link("/cost", true, page.by())}" aria-current="${page.lastMonth() ? "page" : null}">Last month</a>
  </nav>
  <div class="stack" id="cost" data-live="${listing == null ? "always" : "manual"}">
    @if(listing == null)
      <section class="card">@template.parts.empty(icon = "history", title = "Working out the bill", content = @`<p>Each machine is being divided among its jobs. This page fills in by itself.</p>`)</section>
    @elseif(listing.rows().isEmpty())
      <section class="card">@template.parts.empty(icon = "cost", title = "No machine was rented in this month", content = @`<p>Elastic groups' machines are priced here, and divided among accounts and users.</p>`)</section>
    @else
      <div class="tiles">
        <div class="stat"><span>Spent</span><b>${CostPage.money(listing.total().cost())}</b><small>up to @template.parts.time(listing.to())</small></div>
        <div class="stat"><span>Not used by jobs</span><b>${CostPage.money(CostPage.wasted(listing))}</b><small>idle, booting or left free</small></div>
        <div class="stat"><span>Machine hours</span><b>${Plot.amount(listing.total().hours().doubleValue())}</b></div>
        <div class="stat"><span>Each hour, now</span><b>${CostPage.money(page.hourly())}</b><small>for ${Words.counted(page.machines(), "machine")}</small></div>
      </div>
      @if(!listing.unpriced().isEmpty())<p class="notice warn">No price is known for ${String.join("; ", listing.unpriced())}, so that time is left out. Give the group <code>prices</code> in <code>cluster.yaml</code>.</p>@endif
      <div class="columns">
        @template.parts.plot(plot = page.statement().daily(), dated = true)
        <section class="card">
          <nav class="tabs" aria-label="Divided by">
            @for(var by : CostPage.DIVISIONS)<a href="${page.link("/cost", page.lastMonth(), by)}" aria-current="${by == page.by() ? "page" : null}">By ${CostPage.word(by)}</a>@endfor
          </nav>
          <div class="table"><table>
            <thead><tr><th>Name</th><th>Use</th><th class="number">Hours</th><th class="number">Cost</th></tr></thead>
            <tbody>
            @for(var row : listing.rows())
              <tr><td class="clip">${CostPage.nameOf(row).isEmpty() ? "–" : CostPage.nameOf(row)}</td><td class="muted">${row.use()}</td><td class="number">${Plot.amount(row.hours().doubleValue())}</td><td class="number">${CostPage.money(row.cost())}</td></tr>
            @endfor
            </tbody>
          </table></div>
        </section>
      </div>
    @endif
    <section class="card">
      <header><h2>Budgets</h2></header>
      @if(page.budgets().isEmpty())<p class="muted">None is set. With <code>budgets</code> in <code>cluster.yaml</code>, Muster warns as spending nears a limit, and launches nothing beyond it.</p>
      @else
        @for(var view : page.budgets())@if(view.stage() == Budget.Stage.SPENT)<p class="notice bad">${view.embargo()}</p>@endif@endfor
        <div class="table"><table>
          <thead><tr><th>Budget</th><th class="wide">Groups</th><th class="wide">State</th><th>Spent</th><th class="wide">Begins again</th></tr></thead>
          <tbody>
          @for(var view : page.budgets())
            !{var budget = view.budget(); var tone = view.stage() == Budget.Stage.SPENT ? "bad" : view.stage() == Budget.Stage.WARNED ? "warn" : "good";}
            <tr>
              <td>${budget.name()}</td>
              <td class="wide muted">${budget.groups().isEmpty() ? "all" : String.join(", ", budget.groups())}</td>
              <td class="wide"><span class="badge ${tone}">${view.stage() == Budget.Stage.SPENT ? "Spent" : view.stage() == Budget.Stage.WARNED ? "Running out" : "Open"}</span></td>
              <td><span class="share"><meter class="${tone}" value="${view.spent()}" max="${Math.max(1, budget.limit())}" aria-hidden="true"></meter><span>${view.unpriced() ? "over " : ""}${CostPage.money(view.spent())} <span class="muted">of ${CostPage.money(budget.limit())} a ${budget.period().word()}</span></span></span></td>
              <td class="wide muted">@template.parts.time(view.until())</td>
            </tr>
          @endfor
          </tbody>
        </table></div>
      @endif
    </section>
  </div>
`)
