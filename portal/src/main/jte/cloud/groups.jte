@import io.muster.core.cloud.*
@import io.muster.core.cloud.Machine.Phase
@import io.muster.core.value.HostList
@import io.muster.portal.cloud.CloudPage
@import io.muster.portal.web.*
@param Frame frame
@param CloudPage page
!{var cloud = page.cloud(); boolean none = cloud.groups().isEmpty() && cloud.events().isEmpty();}
@template.layout(frame = frame, title = "Cloud", content = @`
  <header class="heading">
    <div><h1>Cloud</h1><p>Elastic groups, their limits and quotas, and what their machines have done</p></div>
    @if(!none)<div class="buttons" id="buttons" data-live="manual">@template.parts.export(Links.to("/cloud.csv", "q", page.text(), "kind", page.kind()))</div>@endif
  </header>
  @if(none)
    <section class="card">@template.parts.empty(icon = "cloud", title = "No elastic group", content = @`<p>Give an entry of <code>nodes</code> in <code>cluster.yaml</code> the key <code>elastic</code>, and its machines come and go with the queue.</p>`)</section>
  @else
    <div class="stack" id="groups" data-live>
      @for(var trouble : cloud.troubles())<p class="notice warn">${trouble}</p>@endfor
      <div class="cards">
        @for(var group : cloud.groups())
          !{boolean paused = group.status().pause() != null;}
          <section class="card">
            <header>
              <h2>${group.name()} <span class="badge ${group.bar() == null ? "good" : paused ? "warn" : "bad"}">${group.bar() == null ? "Active" : paused ? "Paused" : "Blocked"}</span></h2>
              @if(frame.may(Role.ADMINISTRATOR))
                @if(paused || !group.status().rests().isEmpty())@template.parts.action(frame = frame, to = "/cloud/resume", label = paused ? "Resume" : "Try again now", style = "small", fields = java.util.Map.of("group", group.name()))@endif
                @if(!paused)@template.parts.action(frame = frame, to = "/cloud/pause", label = "Pause", style = "small", fields = java.util.Map.of("group", group.name()))@endif
              @endif
            </header>
            <dl class="facts">
              <dt>Provider</dt><dd>${group.provider().equals("local") ? "emulated on this machine" : group.provider()}</dd>
              <dt>Nodes</dt><dd><a href="${Links.to("/nodes", "q", HostList.fold(group.nodes()))}">${HostList.fold(group.nodes())}</a>@if(group.keep() > 0), ${group.keep()} always on@endif</dd>
              <dt>Limit</dt><dd>@template.parts.share(page.count(group, Phase.ASKED, Phase.BOOTING, Phase.READY), group.nodes().size())</dd>
              <dt>Machines</dt><dd>${page.count(group, Phase.READY)} up, ${page.count(group, Phase.ASKED, Phase.BOOTING)} booting, ${page.count(group, Phase.ENDING)} ending</dd>
              <dt>Quotas</dt><dd>${group.status().rests().isEmpty() ? "The cloud is refusing nothing" : "The cloud has refused " + Words.counted(group.status().rests().size(), "choice")}</dd>
            </dl>
            @if(group.bar() != null && group.status().rests().stream().noneMatch(rest -> rest.why().equals(group.bar())))<p class="notice ${paused ? "warn" : "bad"}">${group.bar()}</p>@endif
            @for(var rest : group.status().rests())<div class="notice warn"><p>${rest.why()}</p><p class="muted">${rest.choice().words()} is tried again at @template.parts.time(rest.until())</p></div>@endfor
          </section>
        @endfor
      </div>
    </div>
    <form class="toolbar" action="/cloud" role="search" data-filter>
      <input type="search" name="q" value="${page.text()}" placeholder="Search events by group, node or text" aria-label="Search events" data-search>
      <select name="kind" aria-label="Event">
        <option value="">Any event</option>
        @for(var kind : CloudEvent.Kind.values())<option value="${kind.name()}" selected="${kind.name().equals(page.kind())}">${CloudPage.word(kind)}</option>@endfor
      </select>
    </form>
    <section class="card" id="events" data-live>
      @if(page.events().isEmpty())@template.parts.empty(icon = "cloud", title = cloud.events().isEmpty() ? "No machine has been asked for yet" : "No event matches")
      @else
        <div class="table"><table class="stacked">
          <thead><tr><th>Time</th><th>Event</th><th class="wide">Group</th><th class="wide">Nodes</th><th>What happened</th></tr></thead>
          <tbody>
          @for(var event : page.events().subList(0, Math.min(page.events().size(), CloudPage.MOST_SHOWN)))
            <tr><td class="muted">@template.parts.time(event.at())</td><td><span class="badge ${CloudPage.tone(event.kind())}">${CloudPage.word(event.kind())}</span></td><td class="wide">${event.group()}</td><td class="wide clip">${HostList.fold(event.nodes())}</td><td class="text">${event.text()}</td></tr>
          @endfor
          </tbody>
        </table></div>
        @if(page.events().size() > CloudPage.MOST_SHOWN)<footer>The latest ${CloudPage.MOST_SHOWN} of ${Words.number(page.events().size())}. The export has them all.</footer>@endif
      @endif
    </section>
  @endif
`)
