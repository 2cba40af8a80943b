<tileset name="tiles" tilewidth="8" tileheight="8" columns="2"><image source="tiles.png"/></tileset>
