@import io.muster.portal.submit.*
@param SubmitPage page
@param boolean common
@for(var field : JobForm.FIELDS)
  @if(field.common() == common)
    <label>${field.label()}
      @if(field.option().equals("partition"))
        <select name="partition">
          <option value="">Default</option>
          @for(var name : page.partitions())<option selected="${name.equals(page.form().value(field))}">${name}</option>@endfor
        </select>
      @else
        <input name="${field.option()}" value="${page.form().value(field)}" placeholder="${field.example()}" autocomplete="off" autocapitalize="none" spellcheck="false">
      @endif
    </label>
  @endif
@endfor
