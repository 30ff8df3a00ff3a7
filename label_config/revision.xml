<View className="revision">
  <!-- Tasks have "facts" and "draft". Glossator fills the other controls by name; only "revised" is needed. -->
  <Style>
    .revision .columns { display: grid; grid-template-columns: 2fr 3fr; gap: 24px; align-items: start; }
    .revision .facts { position: sticky; top: 0; max-height: 78vh; overflow-y: auto; }
    .revision h3 { margin: 8px 0 4px !important; font-size: 16px; line-height: 24px; }
    .revision .line { display: flex; flex-wrap: wrap; gap: 0 8px; align-items: baseline; }
    .revision .top { justify-content: space-between; }
    .revision .top a { color: var(--color-primary-content, #3451b2); font-size: 13px; text-decoration: underline; }
    .revision .lsf-labels { margin: 0; }
    .revision .lsf-label, .revision .marking h3 { font-size: 13px; font-weight: normal; }
    .revision .legend { pointer-events: none; }
    .revision .legend .lsf-label__hotkey { display: none; }
    .revision .lsf-richtext__container { line-height: 1.6; }
    .revision [data-label*='Gap after']::after, .revision [data-label*='Gap before']::before {
      content: '+' !important; display: inline !important; position: static !important; margin: 0 2px;
      padding: 0 6px; border-radius: 4px; background: #e8890c; color: white; vertical-align: baseline !important;
      font: bold 15px sans-serif !important;
    }
    /* The editor lets a reply add highlights but not remove them, so a mark's reply hides the first ones. */
    .revision:has([data-label*='your mark']) :is([data-label*='Gap'], [data-label*='the proposal']) {
      background: none !important;
    }
    .revision:has([data-label*='your mark']) [data-label*='Gap']::after,
    .revision:has([data-label*='your mark']) [data-label*='Gap']::before { display: none !important; }
    .revision [data-testid='textarea-regions'] { margin-bottom: 6px !important; }
    .revision .panel form, .revision [aria-label='Delete Region'] { display: none; }
    .revision .panel:not(:has(p:not(:empty))) { display: none; }
    .revision .proposal [data-testid='htx-textbox-content'] { background: #f59f0026; border-color: #e8890c; }
    .revision .proposal p { font-size: 17px; line-height: 1.5; font-weight: 600; }
    .revision .grounds [data-testid='htx-textbox-content'] { background: #2f9e4418; border-color: transparent; }
    .revision .lsf-choices { margin: 10px 0 0; }
    /* A new mark rewrites the revised text, so marking and editing are never open together. */
    .revision:has([name='Edit']:checked) .marking { visibility: hidden; }
    .revision:has([name='Edit']:checked) .draft { pointer-events: none; user-select: none; }
    .revision:not(:has([name='Edit']:checked)) .revised button { display: none; }
    .revision:has([name='Nothing is missing']:checked) .revised { display: none; }
    /* The pencil button covers the whole text, so that a click anywhere starts editing. */
    .revision .revised [data-testid='htx-textbox-view'] { position: relative; }
    .revision .revised [data-testid='htx-textbox-actions'] { display: contents; }
    .revision .revised [aria-label='Edit Region'] {
      position: absolute; inset: 0; width: 100%; height: 100%; opacity: 0; cursor: text;
    }
    .revision .revised [data-testid='htx-textbox-view']:focus-within { outline: 2px solid #1c7ed6; }
    .revision .revised h3::after { content: ' (choose Edit to change it)'; font-size: 13px; font-weight: normal; }
    .revision:has([name='Edit']:checked) .revised h3::after { content: ' (click in it and type)'; }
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
      <View className="line top">
        <Header value="Draft"/>
        <HyperText name="glossator_link" value="link" inline="true" clickableLinks="true" selectionEnabled="false">
          <a href="http://127.0.0.1:9090/" target="_blank">Download a revision, or bring a case ↗</a>
        </HyperText>
      </View>
      <View className="legend">
        <Labels name="notes" toName="draft">
          <Label value="Gap after this" background="#f59f00"/>
          <Label value="Gap before this" background="#f59f00"/>
          <Label value="Not in the facts" background="#e03131"/>
        </Labels>
      </View>
      <View className="draft">
        <Text name="draft" value="$draft"/>
      </View>
      <View className="line marking">
        <Header value="Ask for a sentence elsewhere:"/>
        <Labels name="mark" toName="draft" smartOnly="true">
          <Label value="Before this" background="#1c7ed6" hotkey="b"/>
          <Label value="After this" background="#1c7ed6" hotkey="m"/>
        </Labels>
      </View>
      <View className="panel proposal">
        <Header value="Proposed sentence"/>
        <TextArea name="proposal" toName="draft" smart="false" maxSubmissions="1"/>
      </View>
      <View className="panel grounds">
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
