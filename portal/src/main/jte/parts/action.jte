@param io.muster.portal.web.Frame frame
@param String to
@param String label
@param String style = null
@param String confirm = null
@param java.util.Map<String, String> fields = java.util.Map.of()
<form class="action" method="post" action="${to}" data-confirm="${confirm}">
  @template.parts.token(frame)
  @for(var field : fields.entrySet())<input type="hidden" name="${field.getKey()}" value="${field.getValue()}">@endfor
  <button class="${style}">${label}</button>
</form>