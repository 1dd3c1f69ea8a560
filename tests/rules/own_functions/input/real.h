using Real = float4;
