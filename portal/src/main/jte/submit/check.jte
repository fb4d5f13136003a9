@import io.muster.portal.jobs.JobWords
@param io.muster.portal.web.Frame frame
@param io.muster.portal.submit.Check page
@if(!page.trouble().isEmpty())
  <div class="notice bad"><h2>This would be refused</h2><p>${page.trouble()}</p></div>
@elseif(page.estimate() == null)
  <div class="notice warn"><h2>This would be queued, but not start</h2></div>
@else
  !{var estimate = page.estimate(); var wait = java.time.Duration.between(frame.now(), estimate.start());}
  <div class="notice good">
    @if(wait.toSeconds() < 5)<h2>This would start at once</h2>
    @else<h2>Expected to start in ${io.muster.portal.web.Words.length(wait)}</h2><p>By @template.parts.time(estimate.start()), going by the time limits of the jobs ahead.</p>
    @endif
  </div>
  <dl class="facts">
    <dt>Partition</dt><dd>${estimate.partition()}</dd>
    <dt>Nodes</dt><dd>${estimate.allocation().nodeList()}</dd>
    <dt>Size</dt><dd>${JobWords.size(estimate.allocation().totals())}</dd>
    @if(page.limit() != null)<dt>Time limit</dt><dd>${JobWords.limit(page.limit())}</dd>@endif
  </dl>
@endif
@for(var warning : page.warnings())<div class="notice warn">${warning}</div>@endfor
