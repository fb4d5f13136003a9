@import io.muster.portal.clusters.ClusterForm
@import io.muster.portal.web.Links
@param java.util.Map<String, String> templates
@param String chosen
@param String provider
<nav class="tiles choices" aria-label="Templates">
  @for(var template : templates.entrySet())
    <a class="stat" href="${Links.to("/clusters/_new", "template", template.getKey(), "provider", provider)}" aria-current="${template.getKey().equals(chosen) ? "page" : null}"><b>@template.parts.icon(template.getKey().equals("gpu") ? "gpu" : "nodes")${template.getKey()}</b><span>${template.getValue()}</span></a>
  @endfor
  <a class="stat" href="${Links.to("/clusters/_new", "template", ClusterForm.UPLOAD)}" aria-current="${chosen.equals(ClusterForm.UPLOAD) ? "page" : null}"><b>@template.parts.icon("upload")Your own file</b><span>ParallelCluster, CycleCloud, slurm.conf or cluster.yaml</span></a>
</nav>
