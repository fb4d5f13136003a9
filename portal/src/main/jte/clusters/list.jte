@import io.muster.portal.clusters.*
@import io.muster.portal.web.*
@param Frame frame
@param ClusterPages.Listing page
@template.layout(frame = frame, title = "Clusters", content = @`
  <header class="heading">
    <div><h1>Clusters</h1><p>Whole clusters, each with a head of its own, in a cloud or on this machine</p></div>
    <div class="buttons"><a class="button primary" href="/clusters/_new">@template.parts.icon("plus")New cluster</a></div>
  </header>
  <section class="card" id="clusters" data-live>
    @if(page.clusters().isEmpty())
      @template.parts.empty(icon = "clusters", title = "No cluster yet", content = @`<p>Begin with a template. An emulated cluster runs on this machine, and needs no cloud account.</p>`)
    @else
      <div class="table"><table>
        <thead><tr><th>Cluster</th><th>State</th><th>Where</th><th class="wider">From</th><th class="wide">Created</th><th class="wide"><span class="unseen">Actions</span></th></tr></thead>
        <tbody>
        @for(var cluster : page.clusters())
          <tr>
            <td><a href="/clusters/${cluster.name()}">${cluster.name()}</a></td>
            <td><span class="badge ${cluster.tone()}">${ClusterPages.capitalised(cluster.state())}</span></td>
            <td class="text">${cluster.place()}</td>
            <td class="wider clip muted">${cluster.source()}</td>
            <td class="wide muted">@if(!cluster.source().isEmpty())@template.parts.time(cluster.created())@endif</td>
            <td class="wide end">@template.clusters.buttons(frame, cluster, "small quiet")</td>
          </tr>
        @endfor
        </tbody>
      </table></div>
    @endif
  </section>
  <h2>Templates</h2>
  @template.clusters.templates(page.templates(), "", "")
`)
