@import io.muster.portal.nodes.*
@import io.muster.portal.web.*
@import java.util.Map
@param Frame frame
@param NodeMap page
!{var filters = page.filters(); var totals = page.totals(); var here = filters.link("/nodes", filters.state(), page.first()); boolean admin = frame.may(Role.ADMINISTRATOR);}
@template.layout(frame = frame, title = "Nodes", content = @`
  <header class="heading">
    <div><h1>Nodes</h1><p id="sums" data-live>${Words.counted(totals.count(), "node")} with ${Words.counted(totals.cpus(), "CPU")}@if(totals.gpus() > 0) and ${Words.counted(totals.gpus(), "GPU")}${totals.simulatedGpus() ? " (simulated)" : ""}@endif</p></div>
    <div class="buttons" id="buttons" data-live="manual">@template.parts.export(filters.link("/nodes.csv", filters.state(), 0))</div>
  </header>
  <form class="toolbar" action="/nodes" role="search" data-filter>
    <input type="search" name="q" value="${filters.text()}" placeholder="Search by name, host list, feature or reason" aria-label="Search" data-search>
    <select name="state" aria-label="State">
      <option value="">Any state</option>
      <option value="out" selected="${filters.state().equals("out")}">Out of service</option>
      <option value="quarantine" selected="${filters.state().equals("quarantine")}">GPU in quarantine</option>
      @for(var condition : NodeCondition.values())<option value="${condition.word()}" selected="${condition.word().equals(filters.state())}">${condition.title()}</option>@endfor
    </select>
    <select name="partition" aria-label="Partition">
      <option value="">Any partition</option>
      @for(var name : page.partitions())<option selected="${name.equals(filters.partition())}">${name}</option>@endfor
    </select>
  </form>
  <div class="stack" id="nodes" data-live>
    <section class="card">
      <nav class="legend" aria-label="Nodes by state">
        @for(var count : page.counts().entrySet())
          <a href="${filters.link("/nodes", count.getKey().word(), 0)}"><i class="cell ${count.getKey().word()}"></i>${count.getKey().title()} <b>${Words.number(count.getValue())}</b></a>
        @endfor
        @if(page.quarantined() > 0)<a href="${filters.link("/nodes", "quarantine", 0)}"><i class="cell unfit"></i>GPUs in quarantine <b>${Words.number(page.quarantined())}</b></a>@endif
      </nav>
      @if(page.cells().isEmpty())
        @template.parts.empty(icon = "search", title = "No node matches", content = @`<p class="buttons"><a class="button" href="/nodes">Clear the filters</a></p>`)
      @elseif(page.dense())
        <div class="map dense">@for(var cell : page.cells())<a class="cell ${cell.condition().word()}${cell.quarantined() > 0 ? " unfit" : ""}" href="${NodePage.link(cell.name())}" title="${cell.summary()}" tabindex="-1"></a>@endfor</div>
        <p class="muted">Narrow the search to see names and GPUs.</p>
      @else
        <div class="map">
          @for(var cell : page.cells())
            <a class="cell ${cell.condition().word()}" href="${NodePage.link(cell.name())}" title="${cell.summary()}">
              <b>${cell.name()}</b>
              <small>${cell.condition() == NodeCondition.MIXED ? cell.node().used().cpus() + " of " + cell.node().spec().cpus() + " CPUs" : cell.condition().title()}</small>
              @if(!cell.gpus().isEmpty())<span class="pips">@for(var gpu : cell.gpus())<i class="${NodeMap.toneOf(gpu)}" title="GPU ${gpu.known().index()}: ${NodeMap.stateOf(gpu)}"></i>@endfor</span>@endif
            </a>
          @endfor
        </div>
        @if(totals.gpus() > 0)<p class="legend muted"><span>GPUs:</span><span class="pips"><i class="good"></i>free</span><span class="pips"><i class="info"></i>in use</span><span class="pips"><i class="warn"></i>being checked</span><span class="pips"><i class="bad"></i>in quarantine</span></p>@endif
      @endif
      @template.parts.pager(first = page.first() > 0 ? filters.link("/nodes", filters.state(), 0) : null, next = page.first() + NodeMap.PAGE < totals.count() ? filters.link("/nodes", filters.state(), page.first() + NodeMap.PAGE) : null)
    </section>
    @if(!page.reasons().isEmpty())
      <section class="card">
        <header><h2>Out of service</h2></header>
        <div class="table"><table>
          <thead><tr><th>Nodes</th><th class="wide">State</th><th>Reason</th><th class="wide">By</th><th class="wide">Since</th><th><span class="unseen">Actions</span></th></tr></thead>
          <tbody>
          @for(var row : page.reasons().subList(0, Math.min(page.reasons().size(), NodeMap.MOST_REASONS)))
            !{var reason = row.first().node().status().reason(); var condition = row.first().condition();}
            <tr>
              <td class="clip"><a href="${row.count() == 1 ? NodePage.link(row.nodes()) : Links.to("/nodes", "state", condition.word(), "q", row.first().reason())}">${row.nodes()}</a></td>
              <td class="wide"><span class="badge ${condition.tone()}">${condition.title()}</span></td>
              <td class="text">${reason == null ? "Its agent does not answer" : reason.text()}</td>
              <td class="wide muted">${reason == null || reason.by() == null ? "Muster" : reason.by().name()}</td>
              <td class="wide muted">@if(reason != null)@template.parts.time(reason.at())@endif</td>
              <td class="end">@if(admin && condition.resumable())@template.parts.action(frame = frame, to = "/nodes/resume", label = "Resume", style = "small", fields = Map.of("nodes", row.nodes(), "back", here))@endif</td>
            </tr>
          @endfor
          </tbody>
        </table></div>
        @if(page.reasons().size() > NodeMap.MOST_REASONS)<footer>The first ${NodeMap.MOST_REASONS} of ${Words.number(page.reasons().size())} reasons. The export has them all.</footer>@endif
      </section>
    @endif
  </div>
  @if(admin)
    <details class="card">
      <summary>Drain several nodes</summary>
      <form class="toolbar" method="post" action="/nodes/drain">
        @template.parts.token(frame)
        <input name="nodes" placeholder="Nodes, like n[1-4]" aria-label="Nodes" required autocapitalize="none" spellcheck="false">
        <input class="grow" name="reason" placeholder="Reason" aria-label="Reason" required>
        <button>Drain nodes</button>
      </form>
    </details>
  @endif
`)
