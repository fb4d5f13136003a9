@param String first
@param String next
@if(first != null || next != null)
<footer>
  <span>@if(first != null)<a class="button small" href="${first}">First page</a>@endif</span>
  @if(next != null)<a class="button small" href="${next}" rel="next" id="next-page">Next page</a>@endif
</footer>
@endif