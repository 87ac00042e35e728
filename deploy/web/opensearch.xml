<?xml version="1.0" encoding="UTF-8"?>
<OpenSearchDescription xmlns="http://a9.com/-/spec/opensearch/1.1/">
<ShortName>{{title}}</ShortName>
<Description>{{title}}</Description>
<InputEncoding>UTF-8</InputEncoding>
<Url type="text/html" template="{{base}}/?q={searchTerms}&amp;page={startPage?}"/>
<Url type="application/rss+xml" indexOffset="0" template="{{base}}/rss?q={searchTerms}&amp;start={startIndex?}&amp;n={count?}"/>
</OpenSearchDescription>
