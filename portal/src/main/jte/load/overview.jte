@import io.muster.portal.load.*
@import io.muster.portal.web.*
@param Frame frame
@param Overview page
!{var nodes = page.whole().nodes();}
@template.layout(frame = frame, title = "Overview", content = @`
  <header class="heading">
    <div><h1>Overview</h1><p>Load and waiting times on ${frame.cluster()}</p></div>
    <div class="buttons">@template.parts.export(Links.to("/overview.csv", "span", page.span().word()))</div>
  </header>
  <div class="stack" id="now" data-live>
    @if(!page.concerns().isEmpty())
      <div class="notice warn buttons"><b>Needs attention</b>@for(var concern : page.concerns())<a class="badge ${concern.tone()}" href="${concern.link()}">${concern.text()}</a>@endfor</div>
    @endif
    <div class="tiles">
      <a class="stat" href="/nodes"><span>CPUs in use</span><b>${Words.number(nodes.usedCpus())} <small>of ${Words.number(nodes.cpus())}</small></b><meter value="${nodes.usedCpus()}" max="${Math.max(1, nodes.cpus())}" aria-hidden="true"></meter></a>
      @if(nodes.gpus() > 0)<a class="stat" href="/nodes"><span>GPUs in use</span><b>${Words.number(nodes.usedGpus())} <small>of ${Words.number(nodes.gpus())}${nodes.simulatedGpus() ? " simulated" : ""}</small></b><meter value="${nodes.usedGpus()}" max="${nodes.gpus()}" aria-hidden="true"></meter></a>@endif
      <a class="stat" href="/nodes"><span>Nodes in service</span><b>${Words.number(nodes.count() - nodes.out())} <small>of ${Words.number(nodes.count())}</small></b><meter class="good" value="${nodes.count() - nodes.out()}" max="${Math.max(1, nodes.count())}" aria-hidden="true"></meter></a>
      <a class="stat" href="/jobs?user=&state=RUNNING"><span>Jobs running</span><b>${Words.number(page.whole().running())}</b></a>
      <a class="stat" href="/jobs?user=&state=PENDING"><span>Jobs pending</span><b>${Words.number(page.whole().pending())}</b></a>
      <div class="stat"><span>Mean wait</span><b>${page.sum().started() == 0 ? "–" : Words.length(page.sum().meanWait())}</b><small>${Words.counted(page.sum().started(), "start")}, last ${page.span().title().toLowerCase(java.util.Locale.ROOT)}</small></div>
    </div>
  </div>
  <nav class="tabs" aria-label="Period">
    @for(var span : Overview.Span.values())<a href="/overview?span=${span.word()}" aria-current="${span == page.span() ? "page" : null}">${span.title()}</a>@endfor
  </nav>
  <div class="stack" id="past" data-live>
    @if(!page.complete())<p class="notice info">Older jobs are still being read, so the plots grow to the left.</p>@endif
    <div class="columns">@for(var plot : page.plots())@template.parts.plot(plot)@endfor</div>
    <section class="card">
      <div class="table"><table>
        <thead><tr><th>Partition</th><th class="wide">Nodes in service</th><th>CPUs in use</th>@if(nodes.gpus() > 0)<th class="wide">GPUs in use</th>@endif<th class="number wide">Running</th><th class="number">Pending</th></tr></thead>
        <tbody>
        @for(var row : page.partitions())
          <tr>
            <td><a href="${Links.to("/nodes", "partition", row.name())}">${row.name()}</a> @if(!row.state().equals("up"))<span class="badge warn">${row.state()}</span>@endif</td>
            <td class="wide">${Words.number(row.nodes().count() - row.nodes().out())} <span class="muted">of ${Words.number(row.nodes().count())}</span></td>
            <td>@template.parts.share(row.nodes().usedCpus(), row.nodes().cpus())</td>
            @if(nodes.gpus() > 0)<td class="wide">@template.parts.share(row.nodes().usedGpus(), row.nodes().gpus())</td>@endif
            <td class="number wide">${Words.number(row.running())}</td>
            <td class="number">${Words.number(row.pending())}</td>
          </tr>
        @endfor
        </tbody>
      </table></div>
    </section>
  </div>
`)
