@import io.muster.core.api.*
@import io.muster.core.job.*
@import io.muster.portal.jobs.*
@import io.muster.portal.web.Frame
@import io.muster.portal.web.Words
@param Frame frame
@param java.util.List<JobView> jobs
@param Offers offers
@param String back
@param JobFilters filters = null
!{boolean history = filters != null && filters.history();}
<form class="table" method="post">
@template.parts.token(frame)<input type="hidden" name="back" value="${back}">
<table>
<thead><tr>
  <th>Job</th>
  @if(filters != null)<th>Name</th><th class="wide">User</th>@endif
  <th>State</th>
  <th class="${filters == null ? null : "wide"}">Time</th>
  @if(filters != null)<th class="wider">Partition</th>@endif
  @if(filters != null)<th class="wider">Size</th>@endif
  <th class="${filters == null ? "wider" : "wide"}">${history ? "Nodes" : "Nodes or reason"}</th>
  @if(filters != null)<th class="wide">${history ? "Ended" : "Submitted"}</th>@endif
  <th class="wide"><span class="unseen">Actions</span></th>
</tr></thead>
<tbody>
@for(var view : jobs)
!{var job = view.job(); var link = JobWords.page(job); var label = JobWords.label(job); var only = JobWords.isFolded(job) ? "only" : null; boolean held = job.pending() && job.gate().hold() != Hold.NONE;}
<tr>
<td><a href="${link}">${label}</a></td>
@if(filters != null)
<td class="text"><a class="plain" href="${link}" tabindex="-1">${job.spec().name()}</a></td>
<td class="wide"><a class="plain" href="${filters.withUser(job.origin().user().name()).link(filters.path())}" tabindex="-1">${job.origin().user().name()}</a></td>
@endif
<td>@template.jobs.state(job.status(), held)</td>
<td class="${filters == null ? null : "wide"}">${job.run().isPresent() ? Words.length(job.elapsed(frame.now())) : ""}@if(!job.ended() && !view.limit().unlimited())<span class="muted">${job.pending() ? "up to" : " of"} ${JobWords.limit(view.limit())}</span>@endif</td>
@if(filters != null)<td class="wider">${view.partition()}</td>@endif
@if(filters != null)<td class="wider muted">${JobWords.size(view.totals())}</td>@endif
<td class="clip ${filters == null ? "wider" : "wide"}">${JobWords.place(view)}</td>
@if(filters != null)<td class="wide muted">@template.parts.time(history ? view.end().orElseThrow() : job.queuedAt())</td>@endif
<td class="wide end">
@if(!job.ended() && offers.controls(job))
@if(job.pending())<button class="small quiet" formaction="${link}/${held ? "release" : "hold"}" name="${only}" value="waiting" id="hold-${job.id().number()}">${held ? "Release" : "Hold"}</button>@endif
<button class="small quiet danger" formaction="${link}/cancel" name="${only}" value="waiting" data-confirm="Cancel job ${label}?" id="cancel-${job.id().number()}">Cancel</button>
@elseif(job.ended() && only == null && offers.resubmits(job))
<button class="small quiet" formaction="${link}/resubmit" id="again-${job.id().number()}">Resubmit</button>
@endif
</td>
</tr>
@endfor
</tbody>
</table>
</form>
