@import io.muster.portal.clusters.*
@import io.muster.portal.web.*
@param Frame frame
@param ClusterPages.Details page
!{var cluster = page.cluster(); var machines = page.machines(); var steps = cluster.steps().reversed();}
@template.layout(frame = frame, title = cluster.name(), content = @`
  <div class="stack" id="cluster" data-live>
    <header class="heading">
      <div>
        <div class="crumbs"><a href="/clusters">Clusters</a> / ${cluster.name()}</div>
        <h1>${cluster.name()} <span class="badge ${cluster.tone()}">${ClusterPages.capitalised(cluster.state())}</span></h1>
      </div>
      <div class="buttons">@template.clusters.buttons(frame, cluster)</div>
    </header>
    @if(cluster.busy())<div class="notice info" role="status"><p>${steps.isEmpty() || !steps.getFirst().outcome().equals("begun") ? ClusterPages.capitalised(cluster.state()) : steps.getFirst().step()}…</p><p class="muted">This goes on if you leave the page.</p></div>@endif
    @if(!cluster.failure().isEmpty())<div class="notice bad"><p class="exact">${cluster.failure()}</p><p class="muted">Mend the cause, and press the same button again: it goes on from where it stopped.</p></div>@endif
    @if(machines != null && cluster.failure().isEmpty() && !machines.troubles().isEmpty())
      <div class="notice warn">
        @for(var trouble : machines.troubles())<p>${trouble}</p>@endfor
        @if(cluster.running())@template.parts.action(frame = frame, to = "/clusters/" + cluster.name() + "/start", label = "Start it again", style = "small")@endif
      </div>
    @endif
    <div class="columns narrow-end">
      <div class="stack">
        <section class="card">
          <header><h2>Machines</h2></header>
          @if(machines == null)<p class="muted">Asking about its machines…</p>
          @elseif(machines.machines().isEmpty())<p class="muted">${cluster.busy() ? "They are listed when this has finished." : "None is listed."}</p>
          @else
            <div class="table"><table>
              <thead><tr><th>Machine</th><th>Role</th><th class="wide">Type</th><th>State</th><th class="wide">Address</th></tr></thead>
              <tbody>
              @for(var machine : machines.machines())
                <tr><td class="clip">${machine.id()}</td><td>${machine.role()} <span class="muted">${machine.group()}</span></td><td class="wide">${machine.type()}</td><td><span class="badge ${machine.state().equals("running") ? "good" : ""}">${machine.state()}</span></td><td class="wide">${machine.publicAddress().isEmpty() ? machine.privateAddress() : machine.publicAddress()}</td></tr>
              @endfor
              </tbody>
            </table></div>
          @endif
        </section>
        <section class="card">
          <header><h2>Progress</h2></header>
          <ol class="timeline">
            @for(var step : steps.subList(0, Math.min(40, steps.size())))
              <li class="${step.outcome().equals("done") ? "good" : step.outcome().equals("failed") ? "bad" : "info"}"><span>${step.step()} <span class="badge">${step.operation()}${step.outcome().equals("done") ? "" : ", " + step.outcome()}</span></span>@template.parts.time(step.at())</li>
            @endfor
            <li><span>Created</span>@template.parts.time(cluster.created())</li>
          </ol>
        </section>
      </div>
      <div class="stack">
        <section class="card">
          <h2>Details</h2>
          <dl class="facts">
            <dt>Where</dt><dd>${cluster.place()}</dd>
            <dt>From</dt><dd>${cluster.source()}</dd>
            @for(var kept : cluster.kept())<dt>Kept</dt><dd>${kept}</dd>@endfor
          </dl>
          <p class="muted">For its configuration:</p>
          <pre class="code">muster cluster show ${cluster.name()} --config</pre>
        </section>
        @if(!cluster.notes().isEmpty())<section class="card"><h2>Notes from the import</h2>@for(var note : cluster.notes())<p class="muted note">${note}</p>@endfor</section>@endif
      </div>
    </div>
  </div>
`)
