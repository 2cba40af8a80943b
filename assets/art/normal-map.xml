<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 @WIDTH@ @HEIGHT@" width="@WIDTH@" height="@HEIGHT@">
  <!-- scripts/draw-art fills this in. It takes a picture's blurred alpha for its height, and draws the slopes as a normal map. -->
  <filter id="slopes" x="-20%" y="-20%" width="140%" height="140%" color-interpolation-filters="sRGB">
    <feGaussianBlur in="SourceAlpha" stdDeviation="3.5" result="height"/>
    <feOffset in="height" dx="2"/><feColorMatrix values="0 0 0 .5 0  0 0 0 0 0  0 0 0 0 0  0 0 0 0 1" result="left"/>
    <feOffset in="height" dx="-2"/><feColorMatrix values="0 0 0 -.5 .5  0 0 0 0 0  0 0 0 0 0  0 0 0 0 1"/>
    <feComposite in2="left" operator="arithmetic" k2="1" k3="1" result="sum"/>
    <feOffset in="height" dy="-2"/><feColorMatrix values="0 0 0 0 0  0 0 0 .5 0  0 0 0 0 0  0 0 0 0 1"/>
    <feComposite in2="sum" operator="arithmetic" k2="1" k3="1" result="sum"/>
    <feOffset in="height" dy="2"/><feColorMatrix values="0 0 0 0 0  0 0 0 -.5 .5  0 0 0 0 0  0 0 0 0 1"/>
    <feComposite in2="sum" operator="arithmetic" k2="1" k3="1"/>
    <feColorMatrix values="2 0 0 0 -.5  0 2 0 0 -.5  0 0 0 0 .9  0 0 0 0 1"/>
  </filter>
  <image href="heights.png" width="@WIDTH@" height="@HEIGHT@" filter="url(#slopes)"/>
</svg>
