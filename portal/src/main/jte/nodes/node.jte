@import io.muster.portal.nodes.*
@import io.muster.portal.web.*
@import java.util.Map
@param Frame frame
@param NodePage page
!{var cell = page.cell(); var node = cell.node(); var spec = node.spec(); var here = NodePage.link(cell.name()); var reason = node.status().reason(); boolean admin = frame.may(Role.ADMINISTRATOR);}
@template.layout(frame = frame, title = cell.name(), content = @`
  <header class="heading">
    <div id="title" data-live>
      <div class="crumbs"><a href="/nodes">Nodes</a> / ${cell.name()}</div>
      <h1>${cell.name()} <span class="badge ${cell.condition().tone()}">${cell.condition().title()}</span></h1>
    </div>
    @if(admin)
      <div class="buttons">
        @if(!node.status().drain())
          <form class="toolbar" method="post" action="/nodes/drain">
            @template.parts.token(frame)<input type="hidden" name="nodes" value="${cell.name()}"><input type="hidden" name="back" value="${here}">
            <input name="reason" placeholder="Reason" aria-label="Reason for draining" required><button>Drain</button>
          </form>
        @endif
        <div id="resume" data-live>@if(cell.condition().resumable())@template.parts.action(frame = frame, to = "/nodes/resume", label = "Resume", style = "primary", fields = Map.of("nodes", cell.name(), "back", here))@endif</div>
      </div>
    @endif
  </header>
  <div class="stack" id="node" data-live>
    @if(reason != null)<div class="notice ${cell.condition().out() ? cell.condition().tone() : "warn"}"><p class="exact">${reason.text()}</p><p class="muted">By ${reason.by() == null ? "Muster" : reason.by().name()}, at @template.parts.time(reason.at())</p></div>@endif
    @for(var warning : page.warnings())<p class="notice warn">${warning}</p>@endfor
    <div class="columns narrow-end">
      <div class="stack">
        <section class="card">
          <header><h2>Jobs</h2>@if(node.jobs().size() > page.jobs().size())<span class="muted">${page.jobs().size()} of ${Words.number(node.jobs().size())}</span>@endif</header>
          @if(page.jobs().isEmpty())<p class="muted">No job is on this node.</p>
          @else
            <div class="table"><table>
              <thead><tr><th>Job</th><th>Name</th><th class="wide">User</th><th>State</th><th class="wide">Time</th><th class="number wide">CPUs here</th></tr></thead>
              <tbody>
              @for(var view : page.jobs())
                !{var job = view.job();}
                <tr>
                  <td><a href="${io.muster.portal.jobs.JobWords.page(job)}">${job.label()}</a></td>
                  <td class="text">${job.spec().name()}</td>
                  <td class="wide">${job.origin().user().name()}</td>
                  <td>@template.jobs.state(job.status())</td>
                  <td class="wide">${Words.length(job.elapsed(frame.now()))}</td>
                  <td class="number wide">${job.shareOn(cell.name()).resources().cpus()}</td>
                </tr>
              @endfor
              </tbody>
            </table></div>
          @endif
        </section>
        @if(!cell.gpus().isEmpty())
          <section class="card">
            <header><h2>GPUs</h2>@if(spec.gpus() != null && spec.gpus().simulated())<span class="badge">simulated</span>@endif</header>
            <div class="table"><table>
              <thead><tr><th>GPU</th><th>State</th><th class="wide">Health</th><th class="wider">Checked</th><th><span class="unseen">Actions</span></th></tr></thead>
              <tbody>
              @for(var gpu : cell.gpus())
                !{var known = gpu.known(); var index = Map.of("index", Integer.toString(known.index()));}
                <tr>
                  <td title="${known.uuid()}">${known.index()} <span class="muted wide">${known.gpu().model()}</span></td>
                  <td><span class="badge ${NodeMap.toneOf(gpu)}">${NodeMap.stateOf(gpu)}</span>@if(gpu.job() != null) <a class="wide" href="/jobs/${Links.encode(gpu.job())}">${gpu.job()}</a>@endif</td>
                  <td class="wide text">${known.quarantine() != null ? known.quarantine().cause().reason() + "; " + gpu.outlook() : known.spared() != null ? known.spared().reason() : known.latest() != null ? known.latest().reason() : "not checked yet"}</td>
                  <td class="wider muted">@if(known.checkedAt() != null)@template.parts.time(known.checkedAt())@endif</td>
                  <td class="end">
                    @if(admin && known.quarantine() != null)@template.parts.action(frame = frame, to = here + "/gpus/release", label = "Release", style = "small quiet danger", confirm = "Put GPU " + known.index() + " back in service without a test?", fields = index)@endif
                    @if(admin)@template.parts.action(frame = frame, to = here + "/gpus/check", label = "Check", style = "small quiet", fields = index)@endif
                  </td>
                </tr>
              @endfor
              </tbody>
            </table></div>
          </section>
          <section class="card">
            <header><h2>GPU health history</h2><code class="muted wide">muster gpu history ${cell.name()}</code></header>
            <div class="table"><table class="stacked">
              <thead><tr><th>Time</th><th>GPU</th><th class="wide">Event</th><th>What happened</th></tr></thead>
              <tbody>
              @for(var event : page.history())
                <tr>
                  <td class="muted">@template.parts.time(event.at())</td>
                  <td>GPU ${event.index()}</td>
                  <td class="wide"><span class="badge ${event.verdict() == null ? "" : event.verdict().unfit() ? "bad" : event.verdict() == io.muster.core.gpu.Health.HEALTHY ? "good" : "warn"}">${event.kind().word()}</span></td>
                  <td class="text">${event.text()}${event.by() == null ? "" : " (by " + event.by().name() + ")"}</td>
                </tr>
              @endfor
              </tbody>
            </table></div>
          </section>
        @endif
      </div>
      <section class="card">
        <h2>Details</h2>
        <dl class="facts">
          <dt>State</dt><dd><code>${node.fullState()}</code></dd>
          <dt>CPUs</dt><dd>@template.parts.share(node.used().cpus(), spec.cpus())</dd>
          <dt>Memory</dt><dd>${Words.bytes(node.used().memory() << 20)} <span class="muted">of ${Words.bytes(spec.memory().mebibytes() << 20)}</span></dd>
          @if(spec.gpus() != null)<dt>GPUs</dt><dd>@template.parts.share(node.used().gpus().size(), spec.gpuCount())</dd>@endif
          @if(node.load() != null)<dt>Load</dt><dd>${Plot.amount(node.load().load())}</dd>@endif
          <dt>Partitions</dt><dd>${String.join(", ", node.partitions())}</dd>
          @if(!spec.features().isEmpty())<dt>Features</dt><dd>${String.join(", ", spec.features())}</dd>@endif
          @for(var reserved : node.reserved())<dt>Reserved</dt><dd>${reserved.name()}${reserved.maintenance() ? ", for maintenance" : ""}</dd>@endfor
          @if(node.status().comment() != null)<dt>Comment</dt><dd>${node.status().comment()}</dd>@endif
          @if(node.rental() != null)
            <dt>Group</dt><dd><a href="${Links.to("/cloud", "q", cell.name())}">${node.rental().group()}</a> (${node.rental().provider().equals("local") ? "emulated" : node.rental().provider()})</dd>
            @if(node.rental().machine() != null)<dt>Machine</dt><dd>${node.rental().machine().launch().choice().words()}</dd>@endif
          @endif
          @if(node.facts() != null)
            <dt>Address</dt><dd>${node.address()}</dd>
            <dt>System</dt><dd>${node.facts().system()}</dd>
            <dt>Agent</dt><dd>${node.facts().version()}, ${node.facts().confinement()}</dd>
            <dt>Booted</dt><dd>@template.parts.time(node.facts().bootedAt())</dd>
          @endif
        </dl>
      </section>
    </div>
  </div>
`)
