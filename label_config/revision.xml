<View className="revision">
  <Style>
    .revision .columns { display: grid; grid-template-columns: 2fr 3fr; gap: 24px; align-items: start; }
    .revision .columns > * { min-width: 0; }
    .revision .facts { position: sticky; top: 0; max-height: 78vh; overflow-y: auto; padding-right: 8px; }
    .revision h4 { margin: 12px 0 4px !important; font-size: 15px; }
    .revision h6 { margin: 0 0 4px !important; font-size: 13px; font-weight: normal; opacity: 0.75; }
    .revision .legend { pointer-events: none; }
    .revision .legend .lsf-label__hotkey { display: none; }
    .revision .row { display: flex; flex-wrap: wrap; gap: 0 16px; align-items: baseline; }
    .revision [data-testid="htx-textbox-view"] { width: 100%; }
    .revision .panel form, .revision .panel button, .revision [aria-label="Delete Region"] { display: none; }
    .revision .panel:not(:has([data-testid="textarea-region"])) { display: none; }
    .revision .proposal [data-testid="htx-textbox-content"] { font-size: 17px; font-weight: 600; }
    /* A new mark rewrites the revised text, so marking and editing are never open together. */
    .revision:has(input[name="Edit"]:checked) .marking { display: none; }
    .revision:not(:has(input[name="Edit"]:checked)) .revised button { display: none; }
    .revision:has(input[name="Nothing is missing"]:checked) .revised { display: none; }
  </Style>
  <View className="columns">
    <View className="facts">
      <Header value="Facts"/>
      <View className="legend">
        <Labels name="support" toName="facts">
          <Label value="Supports the proposal" background="#2f9e44"/>
          <Label value="Supports your mark" background="#1c7ed6"/>
        </Labels>
      </View>
      <Text name="facts" value="$facts"/>
    </View>
    <View>
      <Header value="Draft"/>
      <View className="row">
        <View className="legend">
          <Labels name="notes" toName="draft">
            <Label value="Gap after this" background="#f59f00"/>
            <Label value="Gap before this" background="#f59f00"/>
            <Label value="Not in the facts" background="#e03131"/>
          </Labels>
        </View>
        <View className="marking">
          <Labels name="mark" toName="draft" smartOnly="true">
            <Label value="Before this" background="#1c7ed6" hotkey="b"/>
            <Label value="After this" background="#1c7ed6" hotkey="m"/>
          </Labels>
        </View>
      </View>
      <Text name="draft" value="$draft"/>
      <View className="panel proposal">
        <Header value="Proposed sentence"/>
        <TextArea name="proposal" toName="draft" smart="false" maxSubmissions="1"/>
      </View>
      <View className="panel">
        <TextArea name="grounds" toName="draft" smart="false" maxSubmissions="1"/>
      </View>
      <Choices name="decision" toName="draft" choice="single-radio" showInline="true" required="true"
               requiredMessage="Choose Accept, Edit or Nothing is missing.">
        <Choice value="Accept" hotkey="a"/>
        <Choice value="Edit" hotkey="e"/>
        <Choice value="Nothing is missing" hotkey="n"/>
      </Choices>
      <View className="revised">
        <Header value="Revised text"/>
        <TextArea name="revised" toName="draft" smart="false" rows="6" editable="true" maxSubmissions="1"/>
      </View>
      <View className="panel">
        <Header value="Alternatives"/>
        <TextArea name="alternatives" toName="draft" smart="false" maxSubmissions="1"/>
      </View>
    </View>
  </View>
</View>
