@import io.muster.portal.web.Words
@param long used
@param long all
@if(all > 0)<span class="share"><meter value="${used}" max="${all}" aria-hidden="true"></meter><span>${Words.number(used)} <span class="muted">of ${Words.number(all)}</span></span></span>@endif
